// A switch with shared cases and a default.
// args: n=1100; op[n]=rand(0,7); a[n]; b[n]; out[n]
// expect: masked load, masked store
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void switch_on_opcode(size_t n, const uint8_t *restrict op, const int32_t *restrict a,
                      const int32_t *restrict b, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    switch (op[i]) {
    case 0:
      out[i] = a[i] + b[i];
      break;
    case 1:
    case 5:
      out[i] = a[i] - b[i];
      break;
    case 2:
      out[i] = a[i] * b[i];
      break;
    case 6:
      break;
    default:
      out[i] = -1;
    }
}
