// A delay feeds a reduction.
// args: n=1100; x[n]=rand(0,2)
// expect: previous value, mask count
// chosen: znver4 x86-64-v3
#include <stdint.h>

unsigned count_changes(const uint8_t *x, unsigned n) {
  unsigned changes = 0;
  uint8_t last = 0;
  for (unsigned i = 0; i < n; i++) {
    changes += x[i] != last;
    last = x[i];
  }
  return changes;
}
