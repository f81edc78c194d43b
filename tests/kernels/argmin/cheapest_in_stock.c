// A guarded minimum that carries two other values along.
// args: n=1100; price[n]=rand(1,60); stock[n]=rand(0,1); id[n]; out[3]
// expect: masked load, index reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void cheapest_in_stock(size_t n, const int64_t *restrict price, const uint8_t *restrict stock,
                       const uint32_t *restrict id, int64_t *restrict out) {
  int64_t low = 50, which = -1, row = -1;
  for (size_t i = 0; i < n; i++)
    if (stock[i] && price[i] < low) {
      low = price[i];
      which = id[i];
      row = i;
    }
  out[0] = low;
  out[1] = which;
  out[2] = row;
}
