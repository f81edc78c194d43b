// Control flow: the second test reads what the first branch wrote.
// args: n=4000; stock[n]; sold[n]; left[n]; order[n]
// gets: znver4 x86-64-v3: vectorized, masked store
#include <stdint.h>

void test_after_update(int n, const int32_t *restrict stock, const int32_t *restrict sold,
                       int32_t *restrict left, int32_t *restrict order) {
  for (int i = 0; i < n; i++) {
    if (sold[i] > 0)
      left[i] = stock[i] - sold[i];
    if (left[i] < 10)
      order[i] = 50 - left[i];
  }
}
