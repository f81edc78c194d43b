// An array of truth values is counted.
// args: n=1100; flag[n]=int(rand(0,9)>0)
// expect: byte sum
// chosen: znver4 x86-64-v3
#include <stdbool.h>

unsigned count_true(const bool *flag, unsigned n) {
  unsigned count = 0;
  for (const bool *p = flag; p != flag + n; ++p)
    if (*p)
      count++;
  return count;
}
