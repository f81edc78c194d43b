// A counter that goes both ways, far past what a byte holds.
// args: n=40000; text[n]=pick(40,41,41,41,41,41,41,97)
// expect: narrow sum
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int64_t bracket_balance(size_t n, const char *text) {
  int64_t depth = 0;
  for (size_t i = 0; i < n; i++)
    depth += (text[i] == '(') - (text[i] == ')');
  return depth;
}
