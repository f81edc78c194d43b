// Deltas are added to a sample that saturates at both ends.
// args: n=1100; first=rand(-32768,32767); delta[n]=rand(-20000,20000); y[n]
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

int16_t saturating_samples(size_t n, int16_t first, const int16_t *restrict delta,
                           int16_t *restrict y) {
  int16_t s = first;
  while (n--) {
    int sum = s + *delta++;
    s = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
    *y++ = s;
  }
  return s;
}
