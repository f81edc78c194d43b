// Indirect addressing: a gather beside consecutive data.
// args: n=4000; item[n]=rand(0,499); price[500]; count[n]; bill[n]
// gets: znver4 x86-64-v3: vectorized, gather
#include <stdint.h>

void gather_and_scale(int n, const int32_t *restrict item, const float *restrict price,
                      const float *restrict count, float *restrict bill) {
  for (int i = 0; i < n; i++)
    bill[i] = price[item[i]] * count[i] + 0.5f;
}
