// A remainder whose dividend is finite or NaN. Once LLVM 22 proves that a call of `fmod` sets no
// `errno`, it concludes that the call gives no NaN (llvm-project#199284).
// args: n=300; x[n]=pick(nan,inf,rand(-9.,9.)); out[n]
#include <math.h>
#include <stddef.h>
#include <stdint.h>

void remainder_of_nan(size_t n, const double *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    double rest = fmod(fabs(x[i]) == INFINITY ? 0 : x[i], 2);
    out[i] = rest != rest ? -1 : rest > 1;
  }
}
