// Tests each lane for a multiple of its own divisor. The expansion was wrong for the least integer
// and a power of two (llvm-project#77169, llvm-project#82706).
// args: n=100; x[4*n]=pick(-2**31,0,12,rand(-99,99)); out[4*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int32_t ints __attribute__((vector_size(16)));

void multiples_by_lane(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    ints v;
    memcpy(&v, x + 4 * i, sizeof v);
    v = v % (ints){4, 1, 6, 2} == 0;
    memcpy(out + 4 * i, &v, sizeof v);
  }
}
