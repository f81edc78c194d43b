// Bytes that do not continue a UTF-8 sequence.
// args: n=40000; text[n]=pick(65,65,65,rand(-128,127))
// expect: mask count
// chosen: znver4 x86-64-v3
#include <stddef.h>

size_t count_code_points(const signed char *text, size_t n) {
  size_t count = 0;
  while (n--)
    count += (*text++ & 0xc0) != 0x80;
  return count;
}
