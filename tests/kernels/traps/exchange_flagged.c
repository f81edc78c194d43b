// Puts the offer into each flagged slot, and reports what the slot held, or the offer.
// args: n=2000; out[n]; slot[n]; offer[n]; flag[n]=rand(0,1)
#include <stddef.h>
#include <stdint.h>

void exchange_flagged(int32_t *restrict out, int32_t *restrict slot, const int32_t *restrict offer,
                      const int32_t *restrict flag, size_t n) {
  for (size_t i = 0; i < n; i++) {
    int32_t held = offer[i];
    if (flag[i]) {
      int32_t old = slot[i];
      slot[i] = held;
      held = old;
    }
    out[i] = held;
  }
}
