// Two vectors gather terms, and one lane of each input is summed as a scalar.
// args: n=300; x[4*n]; out[9]
// expect: wider vectors, reduction
#include <stddef.h>
#include <stdint.h>

typedef int32_t words __attribute__((vector_size(16), aligned(1), may_alias));

void vector_sums(int n, const int32_t *x, int32_t *out) {
  words sum = {1, 2, 3, 4}, bits = {0};
  int third = 0;
  for (int i = 0; i < n; i++) {
    words v = ((const words *)x)[i];
    sum += v * v;
    bits ^= v;
    third += v[2];
  }
  ((words *)out)[0] = sum, ((words *)out)[1] = bits, out[8] = third;
}
