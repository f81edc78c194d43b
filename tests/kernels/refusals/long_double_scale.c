// The x87 type has no vector form.
// args: n=1100; x[n]
// refuse: unsupported-type
#include <stddef.h>

void long_double_scale(size_t n, double *x) {
  for (size_t i = 0; i < n; i++)
    x[i] = x[i] * 1.1L + 0.3L;
}
