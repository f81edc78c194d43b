// Divides constants by lanes that a comparison chooses. One arm has a zero in a lane that is never
// chosen, and that made the whole arm poison (llvm-project#114191, llvm-project#114280).
// args: n=100; x[2*n]=-5 if i%2==0 else rand(-9,9); out[2*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int32_t pair __attribute__((vector_size(8)));

void divide_by_chosen_lanes(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    pair v;
    memcpy(&v, x + 2 * i, sizeof v);
    v = (pair){60, -9} / ((v < 0) | (pair){0, 3});
    memcpy(out + 2 * i, &v, sizeof v);
  }
}
