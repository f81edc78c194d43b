// Rounding to bfloat16 keeps subnormal numbers, and ties go to even. The kernel traps if that
// differs from the same rounding in integers.
// args: n=1100; bits[n]=pick(rand(0,0x7f7fffff),rand(0,0x7fffff),rand(0,0x7f7f)<<16|0x8000)
// args: y[n]; wrong[1]
// reference: unoptimized
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void bfloat_roundings(size_t n, const uint32_t *restrict bits, uint16_t *restrict y,
                      uint32_t *restrict wrong) {
  uint32_t differences = 0;
  for (size_t i = 0; i < n; i++) {
    __bf16 rounded = (__bf16)__builtin_bit_cast(float, bits[i]);
    y[i] = __builtin_bit_cast(uint16_t, i % 3 ? rounded : (__bf16)(double)rounded);
    uint32_t lower = bits[i] & 0xffff, upper = bits[i] >> 16;
    differences |= y[i] ^ (upper + (lower > 0x8000 || (lower == 0x8000 && upper % 2)));
  }
  if ((*wrong = differences))
    __builtin_trap();
}
