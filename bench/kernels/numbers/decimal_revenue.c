// sum(price * quantity) of 64-bit decimals, in 128 bits.
// args: n=4000; price[n]=rand(-10**15,10**15); quantity[n]=rand(1,10**9); total[2]
// gets: znver4 x86-64-v3: scalar
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void decimal_revenue(size_t n, const int64_t *price, const int64_t *quantity, uint64_t *total) {
  __int128 sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += (__int128)price[i] * quantity[i];
  memcpy(total, &sum, sizeof sum);
}
