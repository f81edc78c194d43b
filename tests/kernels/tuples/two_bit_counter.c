// A branch predictor counts up and down in a byte.
// args: n=1100; taken[n]=rand(0,1); guess[n]
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

int two_bit_counter(int n, const uint8_t *restrict taken, uint8_t *restrict guess) {
  uint8_t state = 1;
  for (int i = n - 1; i >= 0; i--) {
    guess[i] = state >= 2;
    int next = state + (taken[i] ? 1 : -1);
    state = next < 0 ? 0 : next > 3 ? 3 : next;
  }
  return state;
}
