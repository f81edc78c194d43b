// The table of the longest common subsequence, whose rows start with a zero.
// args: n=140; m=n//2+1; a[n]=rand(0,3); b[m]=rand(0,3); t[(n+1)*(m+1)]=rand(0,3)
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

void common_subsequence(int n, int m, const char *restrict a, const char *restrict b,
                        int16_t *restrict t) {
  const size_t w = m + 1;
  for (int i = 1; i <= n; i++) {
    t[i * w] = 0;
    for (int j = 1; j <= m; j++) {
      int16_t up = t[(i - 1) * w + j], left = t[i * w + j - 1],
              both = t[(i - 1) * w + j - 1] + (a[i - 1] == b[j - 1]);
      int16_t most = up > left ? up : left;
      t[i * w + j] = both > most ? both : most;
    }
  }
}
