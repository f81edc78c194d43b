// Copies more than a small array holds, on a path that never runs. MemCpyOpt merged the array with
// the copy's target all the same (llvm-project#220904, llvm-project#216566).
// args: n=100; size[n]=rand(0,1); rows[96*n]=rand(0,2**8-1); out[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void copy_on_path_not_taken(size_t n, const uint8_t *restrict size, uint8_t *restrict rows,
                            uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint8_t small[2] = {11, 22}, large[96];
    if (size[i] > 1)
      memcpy(large, small, size[i] > 2 ? 2 : sizeof large);
    memcpy(large, rows + 96 * i, sizeof large);
    rows[96 * i] = large[size[i] + 40];
    out[i] = small[size[i] & 1];
  }
}
