// A product that may need a repair, in an inner loop that lanes leave at different times.
// args: n=200; c[2*n]=pick(inf,nan,1e30) if rand(0,40)==0 else rand(-1.5,1.5); steps[n]
// expect: divergent inner loop, rare call
#include <stddef.h>
#include <stdint.h>

typedef float _Complex __attribute__((may_alias)) number;

void complex_orbits(size_t n, const float *restrict c, int *restrict steps) {
  for (size_t i = 0; i < n; i++) {
    number z = 0;
    int k = 0;
    for (; k < 20 && !(__real__ z > 4); k++)
      z = z * z + ((const number *)c)[i];
    steps[i] = k;
  }
}
