// Uses one loaded byte with and without its sign. Narrowing the load gave both uses the same
// extension (llvm-project#196296).
// args: n=300; x[n]=rand(-2**7,2**7-1); plain[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void byte_widened_both_ways(size_t n, const int8_t *x, uint16_t *plain, uint8_t *out) {
  for (size_t i = 0; i < n; i++) {
    int8_t byte = x[i];
    plain[i] = (uint8_t)byte;
    int16_t twice = x[i] + x[i];
    out[i] = byte > 0 ? twice > byte : twice < -100;
  }
}
