// The counter starts at -1 and moves before the store; the output is exact.
// args: n=1100; x[n]=rand(1,99) if i%3==1 else 0; out[(n+1)//3]
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stdint.h>

int increment_first(int n, const int32_t *restrict x, float *restrict out) {
  int last = -1;
  for (int i = 0; i < n; i++)
    if (x[i])
      out[++last] = x[i] * 0.5f;
  return last;
}
