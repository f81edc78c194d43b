// Adds a signed byte counter to itself in 16 bits. IndVarSimplify widened the sum with the wrong
// extension (llvm-project#135182).
// args: n=300; start[n]=rand(-100,100); out[8*n]
#include <stddef.h>
#include <stdint.h>

void doubled_byte_counter(size_t n, const int8_t *restrict start, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int8_t at = start[i];
    for (int k = 0; k < 8; k++, at++)
      out[8 * i + k] = (uint16_t)(at + at);
  }
}
