// A conditional counter is stored at every step.
// args: n=1100; text[n]=prose(); line[n]
// expect: mask count, scan
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void line_numbers(size_t n, const char *restrict text, int32_t *restrict line) {
  int current = 1;
  for (size_t i = 0; i < n; i++) {
    line[i] = current;
    if (text[i] == '\n')
      current++;
  }
}
