// Halves two rows of an image into one, for any number of channels.
// args: n=400; channels=4; top[2*n*channels]; bottom[2*n*channels]; out[n*channels]
// gets: znver4 x86-64-v3: vectorized, cross-lane instruction
#include <stdint.h>

void shrink_rows(const uint8_t *top, const uint8_t *bottom, uint8_t *out, int n, int channels) {
  for (int x = 0; x < n; x++) {
    for (int c = 0; c < channels; c++)
      *out++ = (top[c] + top[channels + c] + bottom[c] + bottom[channels + c] + 2) / 4;
    top += 2 * channels;
    bottom += 2 * channels;
  }
}
