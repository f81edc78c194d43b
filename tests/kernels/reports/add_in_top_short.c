// Masks and adds in the top 16 bits of a word, then shifts them down. The back end moved the work
// down and lost the mask (llvm-project#128309).
// args: n=300; x[n]=rand(0,2**64-1); out[n]
#include <stddef.h>
#include <stdint.h>

void add_in_top_short(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (((x[i] << 48 & 0x35a6000000000000) + 0x9000000000000) >> 48) & x[i];
}
