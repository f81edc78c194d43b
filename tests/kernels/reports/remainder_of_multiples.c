// The remainder of two multiples of one value. InstCombine read a shift into the sign bit as a
// product by a negative number (llvm-project#121584).
// args: n=300; x[n]=pick(-1,0); out[n]
#include <stddef.h>
#include <stdint.h>

void remainder_of_multiples(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] ? (int32_t)((uint32_t)x[i] << 31) % (x[i] * INT32_MAX) : 5;
}
