// Scales by two powers of two in turn. InstCombine adds the exponents, and their sum can wrap to
// the other sign (llvm-project#199274).
// args: n=300; x[n]=rand(1.,2.); a[n]=pick(3,2**31-1,2**30); b[n]=pick(1,2**31-1,2**30); out[n]
#include <stddef.h>
#include <stdint.h>

void scale_twice(size_t n, const float *restrict x, const int32_t *restrict a,
                 const int32_t *restrict b, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = __builtin_ldexpf(__builtin_ldexpf(x[i], a[i] & INT32_MAX), b[i] & INT32_MAX);
}
