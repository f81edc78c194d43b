// Reads a lane of a vector in memory, then writes one that is chosen at run time. The narrowed
// store keeps the vector's alignment, so the read seems independent of it (llvm-project#215530).
// args: n=100; rows[4*n]=rand(0,2**32-1); lane[n]=rand(0,3); old[n]
#include <stddef.h>
#include <stdint.h>

typedef uint32_t words __attribute__((vector_size(16), aligned(4)));

void read_lane_then_replace(size_t n, uint32_t *restrict rows, const uint8_t *restrict lane,
                            uint32_t *restrict old) {
  words *vectors = (words *)rows;
  for (size_t i = 0; i < n; i++) {
    uint32_t last = vectors[i][3];
    vectors[i][lane[i] & 3] = 5;
    old[i] = 1000000 / (last | 1);
  }
}
