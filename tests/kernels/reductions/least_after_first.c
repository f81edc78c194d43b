// The first element is taken apart, so the loop starts just past a vector's boundary.
// args: n=1100; x[n]
// gets: znver3 x86-64-v3: vectorized, reduction, aligned start
#include <stddef.h>

int least_after_first(size_t n, const int *x) {
  if (n == 0)
    return 0;
  int least = x[0];
  for (size_t i = 1; i < n; i++)
    least = x[i] < least ? x[i] : least;
  return least;
}
