// Rounds floats to a narrower format and widens them again. The back end dropped both conversions
// (llvm-project#91420).
// args: n=300; x[n]; out[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void round_through_bfloat(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __clang__
    out[i] = (__bf16)x[i];
#else
    uint32_t bits;
    memcpy(&bits, x + i, sizeof bits);
    bits = (bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000;
    memcpy(out + i, &bits, sizeof bits);
#endif
  }
}
