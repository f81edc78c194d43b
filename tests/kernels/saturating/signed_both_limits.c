// Signed saturation is not associative, but its maps compose.
// args: n=1100; x[n]=rand(-20000,20000)
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

int16_t signed_both_limits(size_t n, const int16_t *x) {
  int16_t level = 0;
  for (size_t i = 0; i < n; i++) {
    int next = level + x[i];
    level = next > INT16_MAX ? INT16_MAX : next < INT16_MIN ? INT16_MIN : next;
  }
  return level;
}
