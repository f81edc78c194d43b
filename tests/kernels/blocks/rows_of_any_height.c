// A sum of rows stays in a vector, beside a term that is scalar.
// args: n=70; pitch=19; a[n*pitch+16]; b[16*n]; bias[n]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>
#include <stdlib.h>

unsigned rows_of_any_height(int n, int pitch, const uint8_t *a, const uint8_t *b,
                            const unsigned *bias) {
  unsigned total = 3;
  for (int y = 0; y < n; y++, a += pitch, b += 16) {
    for (int x = 0; x < 16; x++)
      total += abs(a[x] - b[x]);
    total += bias[y];
  }
  return total;
}
