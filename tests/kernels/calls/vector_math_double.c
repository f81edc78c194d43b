// Functions of two arguments from libmvec, on doubles.
// args: n=1100; x[n]=rand(.1,3.); y[n]; out[n]
// fp: relaxed
// expect: vector math
// chosen: znver4 x86-64-v3
#include <math.h>

void vector_math_double(int n, const double *restrict x, const double *restrict y,
                        double *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = pow(x[i], y[i]) + atan2(y[i], x[i]);
}
