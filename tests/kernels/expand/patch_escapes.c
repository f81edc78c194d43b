// Only marked elements are replaced, from a list of the exact length.
// args: n=1100; x[n]=255 if i%7==3 else rand(0,254); patch[(n+3)//7]
// expect: mask count, expand, masked store
// chosen: znver4
#include <stdint.h>

int patch_escapes(int n, uint8_t *restrict x, const uint8_t *restrict patch) {
  int used = 0;
  for (int i = 0; i < n; i++)
    if (x[i] == 255)
      x[i] = patch[used++];
  return used;
}
