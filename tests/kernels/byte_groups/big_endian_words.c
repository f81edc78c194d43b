// Each record is one lane, and its fields are shifts and masks.
// args: n=1100; bytes[2*n]; out[n]
// gets: znver4 x86-64-v3: vectorized, records in lanes
#include <stddef.h>
#include <stdint.h>

void big_endian_words(size_t n, const uint8_t *bytes, int32_t *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = 3 * bytes[2 * i] - bytes[2 * i + 1];
}
