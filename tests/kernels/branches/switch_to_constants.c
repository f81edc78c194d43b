// A switch that the optimizer may turn into a table.
// args: n=1100; grade[n]=rand(60,75); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void switch_to_constants(size_t n, const char *restrict grade, int16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int16_t points = 0;
    switch (grade[i]) {
    case 'A':
      points = 400;
      break;
    case 'B':
      points = 310;
      break;
    case 'E':
      points = 225;
      break;
    case 'D':
      points = 100;
      break;
    case 'F':
      points = -5;
      break;
    }
    out[i] = points;
  }
}
