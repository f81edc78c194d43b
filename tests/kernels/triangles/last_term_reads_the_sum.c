// In one row, the last term is the sum so far, which must be in memory by then.
// args: n=70; m=min(n,17); t[(n+1)*(n+1)]=rand(0.,.1)
#include <stddef.h>
#include <stdint.h>

void last_term_reads_the_sum(int n, int m, float *restrict t) {
  const long w = n + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < i; j++)
      t[m * w + i] -= t[i * w + j + 1] * t[m * w + j];
}
