// Some lanes take the slow reduction, and a sine shares it with a cosine.
// args: n=1100; x[n]=rand(-9.,9.)*pick(1.,1.,1.,1.,1e6,1e30,inf); y[n]
// fp: portable
// expect: vector math
#include <math.h>
#include <stddef.h>

void huge_angles(size_t n, const float *x, float *y) {
  for (size_t i = 0; i < n; i++)
    y[i] = sinf(x[i]) * cosf(x[i]) + (float)tan(x[i]);
}
