// Integer sums and products may be regrouped, even as they wrap.
// args: n=1100; a=rand(0,1000); x[n]; y[n]
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

unsigned wrapping_second_order(size_t n, unsigned a, const unsigned *restrict x,
                               unsigned *restrict y) {
  unsigned last = 1, before = 2;
  for (size_t i = 0; i < n; i++) {
    unsigned now = a * last - 3 * before + x[i];
    before = last;
    y[i] = last = now;
  }
  return before;
}
