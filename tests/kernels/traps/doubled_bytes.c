// Takes each of 32 computed bytes twice. LLVM's AVX-512 back end may never finish that shuffle.
// args: a[64]; b[64]; out[64]
#include <stdint.h>

void doubled_bytes(const uint8_t *restrict a, const uint8_t *restrict b, uint8_t *restrict out) {
  uint8_t mixed[64];
  for (int i = 0; i < 64; i++)
    mixed[i] = a[i] ^ b[i];
#pragma clang loop unroll(full)
  for (int i = 0; i < 64; i++)
    out[i] = mixed[i / 2];
}
