// Elements come from two rows up and well to the right, and from two columns back.
// args: n=140; m=n//2+1; t[(n+2)*(m+9)]
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

void two_rows_back(int n, int m, unsigned *t) {
  const long w = m + 9;
  for (long i = 2; i < n + 2; i++)
    for (long j = 2; j < m + 2; j++)
      t[i * w + j] = (t[i * w + j - 2] >> 1) + (t[i * w + j - 1] >> 2) +
                     (t[(i - 2) * w + j + 7] ^ t[(i - 1) * w + j]);
}
