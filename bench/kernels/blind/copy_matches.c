// Copies the matches of a dictionary decoder. A match is short, and may overlap its source.
// args: n=300; lengths[n]=pick(3,3,4,4,5,6,8,11,18); distances[n]=rand(1,64); window[64+18*n]
// overlap: never
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

size_t copy_matches(uint8_t *window, const uint8_t *lengths, const uint16_t *distances, size_t n) {
  uint8_t *to = window + 64;
  for (size_t m = 0; m < n; m++) {
    const uint8_t *from = to - distances[m];
    for (unsigned left = lengths[m]; left > 0; left--)
      *to++ = *from++;
  }
  return to - window;
}
