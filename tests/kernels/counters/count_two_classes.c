// Two counters of different widths.
// args: n=1100; text[n]=prose()
// expect: mask count
// chosen: znver4 x86-64-v3
#include <stdint.h>

uint64_t count_two_classes(unsigned n, const uint8_t *text) {
  uint64_t digits = 0;
  uint16_t spaces = 0;
  for (unsigned i = 0; i < n; i++) {
    digits += text[i] >= '0' && text[i] <= '9';
    spaces += text[i] == ' ';
  }
  return digits << 16 | spaces;
}
