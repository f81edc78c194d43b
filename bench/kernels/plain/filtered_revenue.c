// Sum of price * discount over the rows that pass three filters.
// args: n=32000; day[n]=rand(0,999); discount[n]=rand(0,10); quantity[n]=rand(1,50)
// args: price[n]=rand(1,99999)
// gets: znver4 x86-64-v3: vectorized, reduction
#include <stddef.h>
#include <stdint.h>

int64_t filtered_revenue(size_t n, const int32_t *day, const int32_t *discount,
                         const int32_t *quantity, const int64_t *price) {
  int64_t sum = 0;
  for (size_t i = 0; i < n; i++)
    if (day[i] >= 200 && day[i] < 700 && discount[i] >= 5 && discount[i] <= 7 && quantity[i] < 24)
      sum += price[i] * discount[i];
  return sum;
}
