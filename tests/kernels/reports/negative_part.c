// Keeps what is below zero, and gives positive zero for the rest. As a minimum, the choice may keep
// a negative zero (llvm-project#93414).
// args: n=300; x[n]=pick(-0.,0.,nan,rand(-1.,1.)); out[n]
#include <stddef.h>

void negative_part(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] < 0 ? x[i] : 0;
}
