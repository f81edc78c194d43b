// Inductions: a counter's step is itself a counter.
// args: n=4000; sweep=7; phase[n]
// gets: znver4 x86-64-v3: vectorized, scan
#include <stddef.h>
#include <stdint.h>

void chirp_phase(size_t n, uint32_t sweep, uint32_t *phase) {
  uint32_t angle = 0, rate = 1000;
  for (size_t i = 0; i < n; i++) {
    phase[i] = angle >> 4;
    angle += rate;
    rate += sweep;
  }
}
