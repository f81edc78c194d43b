// Three vectors become two, and the input is read from its end.
// args: n=200; x[24*n]; out[16*n]
// expect: wider vectors
#include <stdint.h>

typedef int16_t halves __attribute__((vector_size(16), aligned(1), may_alias));

void vector_groups(int n, const int16_t *x, int16_t *out) {
  for (int i = 0; i < n; i++) {
    const halves *in = (const halves *)x + 3 * (n - 1 - i);
    halves b = in[1], c = in[2], a = in[0];
    ((halves *)out)[2 * i + 1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15) - c;
    ((halves *)out)[2 * i] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11) ^ c;
  }
}
