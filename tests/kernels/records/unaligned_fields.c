// Reads a word and a half at odd places in records of seven bytes.
// args: n=600; in[7*n]; out[n]
// expect: fields in words
#include <stdint.h>
#include <string.h>

void unaligned_fields(int n, const uint8_t *in, uint32_t *out) {
  for (int i = 0; i < n; i++) {
    uint32_t word;
    uint16_t half;
    memcpy(&word, in + 7 * i + 1, 4);
    memcpy(&half, in + 7 * i + 5, 2);
    out[i] = word - half;
  }
}
