// 64-bit lanes, divided by constants of each sign and size.
// args: n=1100; x[n]=pick(0,-1,-(1<<63),(1<<63)-1,rand(-(1<<62),1<<62),rand(-9000,9000))
// args: a[n]; b[n]
// expect: division by multiplication
#include <stdint.h>

void wide_constants(int n, const int64_t *restrict x, int64_t *restrict a, uint64_t *restrict b) {
  for (int i = 0; i < n; i++) {
    const uint64_t u = x[i];
    a[i] = (x[i] / 3600) ^ (x[i] % -7) ^ (x[i] / -16);
    b[i] = u / 1000000007 + u % 0xf000000000000001 + u / 0xfffffffffffffff0;
  }
}
