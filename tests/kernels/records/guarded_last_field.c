// The last field of each record is read only if the first says so.
// args: n=700; in[3*n]=rand(-9,9)
// expect: page guard, interleave group
#include <stddef.h>

int guarded_last_field(int n, const int *in) {
  int total = 0;
  for (const int *p = in + 3 * n; p != in;) {
    p -= 3;
    if (p[0] > 0)
      total += p[2];
  }
  return total;
}
