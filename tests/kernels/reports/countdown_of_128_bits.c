// An inner loop runs only in the last turn of a 128-bit counter. ScalarEvolution got a difference
// of such wide values wrong, and skipped it (llvm-project#102597).
// args: n=30; x[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void countdown_of_128_bits(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    out[i] = 0;
    for (__int128 left = 5; left >= 0; left--)
      for (int k = 0; k < 3 && left == 0; k++)
        out[i] += x[i] + k;
  }
}
