// A product under a select, by pointer.
// args: n=1100; x[n]
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint64_t product_of_odd(const uint64_t *x, size_t n) {
  uint64_t product = 1;
  for (const uint64_t *end = x + n; x < end; x++)
    product = *x & 1 ? product * *x : product;
  return product;
}
