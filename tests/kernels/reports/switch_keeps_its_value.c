// A switch whose cases give their own labels, and whose default shares a case. InstCombine replaced
// the result with the switched value (llvm-project#55721).
// args: n=300; x[n]=pick(2,6,23,rand(0,255)); out[n]
#include <stddef.h>
#include <stdint.h>

void switch_keeps_its_value(size_t n, const uint8_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint8_t kind = 23;
    switch (x[i]) {
    case 2:
      kind = 2;
      break;
    case 6:
      kind = 6;
      break;
    case 23:
      break;
    }
    out[i] = kind;
  }
}
