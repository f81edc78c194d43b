// A bfloat16 that is carried around a loop, subnormal ones among them.
// args: n=1100; x[n]=rand(0,100)+pick(0,0x8000)
// reference: unoptimized
// expect: exact float extreme
#include <stddef.h>
#include <stdint.h>

float largest_bfloat(size_t n, const uint16_t *x) {
  __bf16 best = -1;
  for (size_t i = 0; i < n; i++) {
    __bf16 v = __builtin_bit_cast(__bf16, x[i]);
    best = v > best ? v : best;
  }
  return best;
}
