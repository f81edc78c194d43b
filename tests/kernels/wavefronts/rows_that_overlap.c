// The pitch may be less than a row, so that a row ends in the next.
// args: n=100; m=70; pitch=pick(69,70,71,72,40,1,0); t[(n+1)*72+72]
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

void rows_that_overlap(int n, int m, int pitch, unsigned *t) {
  for (long i = 1; i <= n; i++)
    for (long j = 1; j <= m; j++)
      t[i * pitch + j] = (t[i * pitch + j - 1] >> 1) + (t[(i - 1) * pitch + j] ^ j);
}
