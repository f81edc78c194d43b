// Eight rows of bytes become the first eight bytes of each row of another image.
// args: n=300; pitch=13; in[8*n]; out[pitch*n]
#include <stdint.h>

void column_of_words(int n, int pitch, const uint8_t *in, uint8_t *out) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 8; k++)
      out[i * pitch + k] = in[k * n + i];
}
