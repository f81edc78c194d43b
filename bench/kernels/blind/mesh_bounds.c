// The box around the positions in a vertex buffer.
// args: n=800; stride=8; vertices[n*stride]; box[6]
// gets: znver4 x86-64-v3: vectorized, fields in words, gather, exact float extreme
#include <stddef.h>
#include <string.h>

void mesh_bounds(const float *vertices, size_t n, size_t stride, float *box) {
  float low[3] = {1e30f, 1e30f, 1e30f}, high[3] = {-1e30f, -1e30f, -1e30f};
  for (size_t i = 0; i < n; i++)
    for (int k = 0; k < 3; k++) {
      float v = vertices[i * stride + k];
      low[k] = v < low[k] ? v : low[k];
      high[k] = v > high[k] ? v : high[k];
    }
  memcpy(box, low, sizeof low);
  memcpy(box + 3, high, sizeof high);
}
