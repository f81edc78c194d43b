// The positive difference of two infinities is zero. LLVM 22 folds it as a maximum of their
// difference, which is NaN (llvm-project#199306).
// args: n=30; x[n]; out[n]
#include <math.h>
#include <stddef.h>

static double excess(double value, double limit) { return fdim(value, limit); }
void excess_over_infinity(size_t n, const double *restrict x, double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] + excess(INFINITY, INFINITY);
}
