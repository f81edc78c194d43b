// Keeps the values below a limit. Where each one goes depends on all the ones before it.
#include <stddef.h>

size_t filter(size_t n, float limit, const float x[restrict n], float kept[restrict n]) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] < limit)
      kept[count++] = x[i];
  return count;
}
