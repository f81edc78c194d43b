// Each field's sum is wanted by itself.
// args: n=1100; x[2*n]
// expect: reduction
#include <stddef.h>
#include <stdint.h>

int32_t sum_of_each_field(size_t n, const int32_t *x) {
  int32_t left = 0, right = 0;
  for (size_t i = 0; i < n; i++) {
    left += x[2 * i];
    right += x[2 * i + 1];
  }
  return left - right;
}
