// The scaled error of a step of a differential equation, on vectors with any increment.
// args: n=600; increment=1; y[n*increment]; error[n*increment]; absolute=0.001; relative=0.01
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, stride guard, reduction
#include <math.h>

double step_error(int n, const double *y, const double *error, int increment, double absolute,
                  double relative) {
  double sum = 0;
  for (int i = 0, at = 0; i < n; i++, at += increment) {
    double scaled = error[at] / (absolute + relative * fabs(y[at]));
    sum += scaled * scaled;
  }
  return n ? sqrt(sum / n) : 0;
}
