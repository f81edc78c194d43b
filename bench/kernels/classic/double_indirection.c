// Indirect addressing: one index array leads to another.
// args: n=4000; town[n]=rand(0,299); region[300]=rand(0,39); rate[40]; out[n]
// gets: znver4: scalar
// gets: x86-64-v3: vectorized, gather
#include <stddef.h>
#include <stdint.h>

void double_indirection(size_t n, const uint16_t *restrict town, const int32_t *restrict region,
                        const float *restrict rate, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = rate[region[town[i]]];
}
