// Two outputs and two inputs that may all overlap.
// args: n=1100; a[n]; b[n]; sum[n]; difference[n]
// expect: alias guard
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void two_outputs(size_t n, const uint32_t *a, const uint32_t *b, uint32_t *sum,
                 uint32_t *difference) {
  for (size_t i = 0; i < n; i++) {
    sum[i] = a[i] + b[i];
    difference[i] = a[i] - b[i];
  }
}
