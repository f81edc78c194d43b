// Replaces what is below zero by negative zero. InstCombine turned the test into one that positive
// zero passes too (llvm-project#57357).
// args: n=300; x[n]=pick(-0.,0.,rand(-1.,1.)); out[n]
#include <stddef.h>

void clamp_to_negative_zero(size_t n, const double *restrict x, double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] < 0 ? -0.0 : x[i];
}
