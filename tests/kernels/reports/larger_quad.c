// The larger of two 128-bit floats. The expansion of `llvm.maximum` compares 128-bit integers after
// types are legal, and instruction selection aborts (llvm-project#139381).
// args: n=30; x[n]=rand(1.,9.); y[n]=rand(1.,9.); out[n]
#include <stddef.h>

#ifdef __x86_64__
typedef __float128 quad;
#else
typedef long double quad;
#endif

void larger_quad(size_t n, const double *restrict x, const double *restrict y,
                 double *restrict out) {
  for (size_t i = 0; i < n; i++) {
    quad a = (quad)x[i] / 3, b = (quad)y[i] / 3;
#ifdef __clang__
    out[i] = (double)__builtin_elementwise_maximum(a, b);
#else
    out[i] = (double)(a > b ? a : b);
#endif
  }
}
