// Records that end in padding, which is neither read at the end of the array nor written.
// args: n=500; in[16*n-5 if n else 0]; out[8*n-3 if n else 0]
// expect: fields in words
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void padded_records(size_t n, const uint8_t *in, uint8_t *out) {
  for (size_t i = 0; i < n; i++, in += 16, out += 8) {
    uint64_t key;
    uint16_t part;
    memcpy(&key, in, 8);
    memcpy(&part, in + 8, 2);
    uint8_t flags = in[10];
    uint32_t folded = (uint32_t)(key >> 17) + part;
    memcpy(out, &folded, 4);
    out[4] = flags ^ 1;
  }
}
