// Gathers with an index that is shifted by more than an address can scale. Narrowing the shifted
// index to 32 bits is right only if it fits (llvm-project#139703).
// args: n=300; table[16*64]; keys[n]=rand(0,63); out[n]
#include <stddef.h>
#include <stdint.h>

void gather_every_sixteenth(size_t n, const float *restrict table, const uint32_t *restrict keys,
                            float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = table[(size_t)(keys[i] & 0x1fffffff) << 4];
}
