// A scan feeds a maximum.
// args: n=1100; text[n]=pick(40,41,97)
// expect: scan, reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>

int deepest_nesting(size_t n, const char *text) {
  int depth = 0, deepest = 0;
  for (size_t i = 0; i < n; i++) {
    depth += (text[i] == '(') - (text[i] == ')');
    if (depth > deepest)
      deepest = depth;
  }
  return deepest;
}
