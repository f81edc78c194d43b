// A call of the source's own that is expected not to happen.
// args: n=600; x[n]=rand(200,9000) if rand(0,30)==0 else rand(0,99); y[n]
// expect: rare call
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline, const)) static int reduced(int x, short by) { return x % by; }

void rare_remainder(size_t n, const int *restrict x, int *restrict y) {
  for (size_t i = 0; i < n; i++) {
    int v = x[i] + 1;
    if (__builtin_expect(v > 100, 0))
      v = reduced(v, (short)(i + 1));
    y[i] = 3 * v;
  }
}
