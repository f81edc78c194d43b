// Builds a vector from every other short. Loading them as whole words reads past the last one
// (llvm-project#208960).
// args: n=40; x[max(16*n-1,0)]; out[8*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int16_t shorts __attribute__((vector_size(16)));

void every_other_short(size_t n, const int16_t *restrict x, int16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    const int16_t *p = x + 16 * i;
    shorts v = {p[0], p[2], p[4], p[6], p[8], p[10], p[12], p[14]};
    memcpy(out + 8 * i, &v, sizeof v);
  }
}
