// Flips one bit of a 128-bit word in memory and then tests another. Both are narrowed to the 32
// bits that they touch, and must stay in order (llvm-project#165540, llvm-project#166176).
// args: n=100; words[2*n]=rand(0,2**64-1); flip[n]=rand(0,127); test[n]=rand(0,127); out[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void flip_bits_of_128(size_t n, uint64_t *restrict words, const uint8_t *restrict flip,
                      const uint8_t *restrict test, uint8_t *restrict out) {
  const unsigned __int128 one = 1;
  for (size_t i = 0; i < n; i++) {
    unsigned __int128 before, after;
    memcpy(&before, words + 2 * i, sizeof before);
    after = before ^ one << (flip[i] & 127);
    memcpy(words + 2 * i, &after, sizeof after);
    out[i] = ((before & one << (flip[i] & 127)) != 0) + 2 * ((after & one << (test[i] & 127)) != 0);
  }
}
