// y = a * x + y. The extents let Lanewise check the arrays' lengths and infer n.
#include <stddef.h>

void saxpy(size_t n, float a, const float x[n], float y[n]) {
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
