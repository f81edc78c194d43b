// Unpacks frame-of-reference integers that may straddle two words.
// args: n=4000; width=19; base=10**9; words[n*width//64+2]=rand(0,2**63-1); out[n]
// gets: znver4 x86-64-v3: vectorized, window, gather
#include <stddef.h>
#include <stdint.h>

void unpack_from_words(size_t n, unsigned width, int64_t base, const uint64_t *restrict words,
                       int64_t *restrict out) {
  uint64_t mask = (1ull << width) - 1;
  for (size_t i = 0; i < n; i++) {
    size_t bit = i * width, word = bit / 64, shift = bit % 64;
    uint64_t v = words[word] >> shift;
    if (shift + width > 64)
      v |= words[word + 1] << (64 - shift);
    out[i] = base + (int64_t)(v & mask);
  }
}
