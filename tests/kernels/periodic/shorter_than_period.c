// The pattern has only as many elements as the loop reads.
// args: n=1100; pattern[min(n,32)]; out[n]
// expect: periodic index, table in registers
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void shorter_than_period(size_t n, const uint32_t *restrict pattern, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] += pattern[i & 31];
}
