// The elements have 16 bits.
// args: n=1100; a[n]=rand(0,65535); b[n]=rand(0,65535)
// expect: narrow sum
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

uint64_t of_shorts(size_t n, const uint16_t *a, const uint16_t *b) {
  uint64_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += abs(a[i] - b[i]);
  return sum;
}
