// Converts a row of video with half-width chroma to packed RGB.
// args: n=1280; luma[n]=rand(16,235); cb[n//2+1]=rand(64,192); cr[n//2+1]=rand(64,192); rgb[3*n]
// gets: znver4 x86-64-v3: vectorized, repeated elements, gather, whole rows, cross-lane instruction
#include <stdint.h>

static inline uint8_t to_byte(int v) { return v < 0 ? 0 : v > 255 ? 255 : v; }

void video_row_to_rgb(const uint8_t *luma, const uint8_t *cb, const uint8_t *cr, uint8_t *rgb,
                      int n) {
  for (int x = 0; x < n; x++) {
    int y = (luma[x] - 16) * 1192;
    int u = cb[x / 2] - 128, v = cr[x / 2] - 128;
    rgb[3 * x] = to_byte((y + 1836 * v + 512) >> 10);
    rgb[3 * x + 1] = to_byte((y - 218 * u - 546 * v + 512) >> 10);
    rgb[3 * x + 2] = to_byte((y + 2163 * u + 512) >> 10);
  }
}
