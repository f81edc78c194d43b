// Measures the peak of each stereo channel, and counts clipped samples.
// args: n=1024; pcm[2*n]=rand(-32768,32767); peaks[2]
// gets: znver4: vectorized, records in lanes, interleave group, reduction, mask count
// gets: x86-64-v3: vectorized, interleave group, reduction, mask count
#include <stdint.h>
#include <stdlib.h>

int level_meter(const int16_t *pcm, int n, int *peaks) {
  int left = 0, right = 0, clipped = 0;
  for (int i = 0; i < n; i++) {
    int l = abs(pcm[2 * i]), r = abs(pcm[2 * i + 1]);
    if (l > left)
      left = l;
    if (r > right)
      right = r;
    if (l >= 32767 || r >= 32767)
      clipped++;
  }
  peaks[0] = left;
  peaks[1] = right;
  return clipped;
}
