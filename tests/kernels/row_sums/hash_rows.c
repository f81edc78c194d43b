// A hash of each row of bytes.
// args: n=70; length=37; keys[n*length]; hashes[n]
// expect: register transpose
#include <stddef.h>
#include <stdint.h>

void hash_rows(size_t n, size_t length, const uint8_t *restrict keys, uint32_t *restrict hashes) {
  for (size_t r = 0; r < n; r++) {
    uint32_t hash = 2166136261u;
    for (size_t c = 0; c < length; c++)
      hash = (hash ^ keys[r * length + c]) * 16777619u;
    hashes[r] = hash;
  }
}
