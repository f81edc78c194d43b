// Converts timestamps, and makes those that overflow null.
// args: n=4000; seconds[n]=2**60 if i%97==5 else rand(0,2*10**9); micros[n]; valid[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void seconds_to_micros(size_t n, const int64_t *restrict seconds, int64_t *restrict micros,
                       uint8_t *restrict valid) {
  for (size_t i = 0; i < n; i++) {
    int64_t t;
    int bad = __builtin_mul_overflow(seconds[i], 1000000, &t);
    micros[i] = bad ? 0 : t;
    valid[i] = !bad;
  }
}
