// Whole bytes are summed into 64 bits.
// args: n=1100; x[n]=pick(255,rand(0,255))
// expect: reversed access, byte sum
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint64_t sum_of_bytes(int n, const uint8_t *x) {
  uint64_t sum = 0;
  for (int i = n - 1; i >= 0; i--)
    sum += x[i];
  return sum;
}
