// The lesser of two doubles, ignoring a NaN. The fix for signed zeros copied the sign of the NaN to
// the result (llvm-project#217376, llvm-project#217420).
// args: n=300; a[n]=pick(nan,0.,1.5,-2.); b[n]=pick(1.,0.,-0.,-3.); out[n]
#include <math.h>
#include <stddef.h>

void least_number(size_t n, const double *restrict a, const double *restrict b,
                  double *restrict out) {
  for (size_t i = 0; i < n; i++) {
    double first = -a[i], second = b[i];
#ifdef __clang__
    out[i] = __builtin_fminimum_num(first, second);
#else
    out[i] = first < second || (first == second && signbit(first)) ? first : second;
#endif
  }
}
