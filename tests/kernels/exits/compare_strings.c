// Two uncounted strings of different lengths.
// args: n=1100; at=rand(0,n+n//4); a[n+1]=0 if i==n else 1+i%200
// args: b[min(at,n)+1]=0 if i==n else 1+i%200+(i==at)
// expect: early exit
// chosen: znver4 x86-64-v3
#include <stdint.h>

int compare_strings(const uint8_t *a, const uint8_t *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a - *b;
}
