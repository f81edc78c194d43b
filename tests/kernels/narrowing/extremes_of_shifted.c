// A shift to the right keeps the order, so it can wait until after the loop.
// args: n=1100; x[n]=rand(-2**31,2**31-1); out[4]
// expect: reduction
#include <stddef.h>
#include <stdint.h>

void extremes_of_shifted(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  int32_t least = 1 << 20, most = -5, parity = 3;
  uint32_t top = 1;
  for (size_t i = 0; i < n; i++) {
    const int32_t high = x[i] >> 9, low = (uint32_t)x[i] >> 7;
    least = high < least ? high : least;
    most = low > most ? low : most;
    top = (uint32_t)high > top ? (uint32_t)high : top;
    parity ^= high;
  }
  out[0] = least, out[1] = most, out[2] = top, out[3] = parity;
}
