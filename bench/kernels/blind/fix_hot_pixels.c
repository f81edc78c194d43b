// Replaces each pixel that is far brighter than both neighbours, and counts them.
// args: n=2000; raw[n]=4000 if i%401==77 else rand(500,700); out[n]; margin=600
// gets: znver4 x86-64-v3: vectorized, mask count
#include <stdint.h>

int fix_hot_pixels(const uint16_t *raw, uint16_t *out, int n, int margin) {
  int fixed = 0;
  for (int x = 2; x < n - 2; x++) {
    int left = raw[x - 2], right = raw[x + 2], v = raw[x];
    if (v > left + margin && v > right + margin) {
      v = (left + right) / 2;
      fixed++;
    }
    out[x] = v;
  }
  return fixed;
}
