// The bytes are signed.
// args: n=1100; a[n]=rand(-128,127); b[n]=rand(-128,127)
// expect: byte sum
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int64_t of_signed_bytes(size_t n, const int8_t *a, const int8_t *b) {
  int64_t sum = 0;
  for (size_t i = 0; i < n; i++) {
    int d = a[i] - b[i];
    sum += d < 0 ? -d : d;
  }
  return sum;
}
