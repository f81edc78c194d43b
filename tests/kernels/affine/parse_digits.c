// Only digits advance the recurrence.
// args: n=1100; text[n]=pick(44,rand(48,57),rand(48,57))
// expect: affine scan
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t parse_digits(size_t n, const uint8_t *text) {
  uint32_t value = 0;
  for (size_t i = 0; i < n; i++)
    if (text[i] >= '0')
      value = value * 10 + (text[i] - '0');
  return value;
}
