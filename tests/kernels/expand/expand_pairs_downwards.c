// Each marked element takes a pair of halves from the end of the input.
// args: n=700; marks[n]=rand(0,1); in[2*n]; out[n]
// expect: expand
#include <stdint.h>

void expand_pairs_downwards(int n, const uint8_t *restrict marks, const int16_t *restrict in,
                            int *restrict out) {
  const int16_t *next = in + 2 * n;
  for (int i = 0; i < n; i++) {
    int value = 0;
    if (marks[i]) {
      next -= 2;
      value = next[0] - 3 * next[1];
    }
    out[i] = value;
  }
}
