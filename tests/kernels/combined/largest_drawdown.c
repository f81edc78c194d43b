// A maximum scan feeds an argmax.
// args: n=1100; price[n]=i//4+rand(0,60)
// expect: scan, index reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

int largest_drawdown(int n, const int32_t *price) {
  int peak = 0, worst = 0, when = -1;
  for (int i = 0; i < n; i++) {
    if (price[i] > peak)
      peak = price[i];
    if (peak - price[i] > worst) {
      worst = peak - price[i];
      when = i;
    }
  }
  return when;
}
