// The data picks an element of the array.
// args: n=1100; sector[n]=rand(0,3); v[n]; out[n]
// expect: private array
#include <stddef.h>
#include <stdint.h>

void pick_candidate(size_t n, const uint8_t *restrict sector, const float *restrict v,
                    float *restrict out) {
  for (size_t i = 0; i < n; i++) {
    float choices[4] = {v[i], 1 - v[i], v[i] * v[i], 0};
    out[i] = choices[sector[i]];
  }
}
