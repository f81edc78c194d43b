// Each value is a non-linear function of the one before.
// args: n=1100; x=.3
// expect: serial cycle
// decline: recurrence
#include <stddef.h>

double chaotic_map(size_t n, double x) {
  for (size_t i = 0; i < n; i++)
    x = 3.9 * x * (1 - x);
  return x;
}
