// Shuffles two vectors, from the end of the arrays.
// args: n=300; a[8*n]; b[8*n]; out[8*n]
// expect: wider vectors
#include <stddef.h>
#include <stdint.h>

typedef int16_t halves __attribute__((vector_size(16), aligned(1), may_alias));

void vector_shuffles(size_t n, const int16_t *a, const int16_t *b, int16_t *out) {
  for (size_t i = n; i-- > 0;) {
    halves x = ((const halves *)a)[i], y = ((const halves *)b)[n - 1 - i];
    ((halves *)out)[i] = __builtin_shufflevector(x, y, 1, 0, 15, 3, 8, 8, 7, 2) + (x > y);
  }
}
