// The output is the input.
// args: n=1100; drop=2; x[n]=rand(0,4)
// expect: mask count, compress
// chosen: znver4 x86-64-v3
#include <stdint.h>

int remove_in_place(int n, int16_t *x, int16_t drop) {
  int kept = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] == drop)
      continue;
    x[kept++] = x[i];
  }
  return kept;
}
