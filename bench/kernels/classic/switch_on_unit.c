// Control flow: a switch picks one of four formulas.
// args: n=4000; unit[n]=rand(0,3); x[n]; kelvin[n]
// gets: znver4 x86-64-v3: vectorized, masked store
#include <stdint.h>

void switch_on_unit(int n, const int32_t *restrict unit, const float *restrict x,
                    float *restrict kelvin) {
  for (int i = 0; i < n; i++)
    switch (unit[i]) {
    case 0:
      kelvin[i] = x[i];
      break;
    case 1:
      kelvin[i] = x[i] + 273.15f;
      break;
    case 2:
      kelvin[i] = (x[i] + 459.67f) * (5.0f / 9);
      break;
    case 3:
      kelvin[i] = x[i] * (5.0f / 9);
      break;
    }
}
