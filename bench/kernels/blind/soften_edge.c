// Softens a vertical edge between blocks, in the rows where the step across it is small.
// args: n=256; pitch=16; in[n*pitch]=rand(100,124); out[n*pitch]; limit=12
// gets: znver4 x86-64-v3: scalar
#include <stdint.h>
#include <stdlib.h>

void soften_edge(const uint8_t *in, uint8_t *out, int pitch, int n, int limit) {
  for (int y = 0; y < n; y++) {
    const uint8_t *p = in + y * pitch + 8;
    int step = p[0] - p[-1];
    if (abs(step) < limit && abs(p[-2] - p[-1]) < limit && abs(p[1] - p[0]) < limit) {
      out[y * pitch + 7] = p[-1] + step / 4;
      out[y * pitch + 8] = p[0] - step / 4;
    }
  }
}
