// Compares each half float with the one before. The shuffle of half floats for that hung the back
// end (llvm-project#57340).
// args: n=300; x[n]=pick(0x3c00,0x4000,0x8000,0); out[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void equal_to_previous_half(size_t n, const uint16_t *restrict x, uint8_t *restrict out) {
  _Float16 previous = 1;
  for (size_t i = 0; i < n; i++) {
    _Float16 value;
    memcpy(&value, x + i, sizeof value);
    out[i] = value == previous;
    previous = value;
  }
}
