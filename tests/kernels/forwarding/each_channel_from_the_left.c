// Each of three channels has a recurrence of its own, through memory.
// args: n=400; delta[3*n]; row[3*n+3]
// gets: znver4 x86-64-v3: scalar, forwarded
#include <stddef.h>
#include <stdint.h>

void each_channel_from_the_left(int n, const int16_t *restrict delta, int16_t *restrict row) {
  for (int i = 0; i < n; i++, row += 3, delta += 3)
    for (int c = 0; c < 3; c++)
      row[3 + c] = delta[c] + (5 * row[c] >> 3);
}
