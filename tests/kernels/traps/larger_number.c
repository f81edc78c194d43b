// With AVX-512, the scalar `llvm.maximumnum` gives a NaN if its other operand is known to be none.
// args: n=40; x[n]=pick(nan,1.,3.); y[n]=rand(0.,4.); out[n]
#include <math.h>
#include <stddef.h>

#ifdef __clang__
#define fmax __builtin_elementwise_maximumnum
#endif

void larger_number(size_t n, const double *x, const double *y, double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = fmax(x[i], fmax(2., y[i]));
}
