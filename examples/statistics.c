// Three reductions. `lanewise explain` shows how fp=relaxed changes what can be done for each.
#include <stddef.h>
#include <stdint.h>

// Reordering a sum of floats changes how it rounds.
float sum(size_t n, const float x[n]) {
  float total = 0;
  for (size_t i = 0; i < n; i++)
    total += x[i];
  return total;
}

size_t count_above(size_t n, const float x[n], float limit) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] > limit)
      count++;
  return count;
}

int32_t dot(size_t n, const int8_t x[n], const int8_t y[n]) {
  int32_t total = 0;
  for (size_t i = 0; i < n; i++)
    total += x[i] * y[i];
  return total;
}
