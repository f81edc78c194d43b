// Control flow: the branch is the same in every iteration.
// args: n=4000; wrap=0; a[n]; b[n]; out[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void invariant_test(size_t n, int wrap, const uint8_t *restrict a, const uint8_t *restrict b,
                    uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int sum = a[i] + b[i];
    if (!wrap && sum > 255)
      sum = 255;
    out[i] = sum;
  }
}
