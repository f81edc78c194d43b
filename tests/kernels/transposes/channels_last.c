// Swaps two of four dimensions.
// args: n=20; images=2; channels=18; height=3; in[images*channels*height*n]
// args: out[images*channels*height*n]
// expect: register transpose
#include <stddef.h>

void channels_last(size_t n, size_t images, size_t channels, size_t height, const float *in,
                   float *out) {
  for (size_t i = 0; i < images; i++)
    for (size_t c = 0; c < channels; c++)
      for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < n; x++)
          out[((i * height + y) * n + x) * channels + c] =
              in[((i * channels + c) * height + y) * n + x];
}
