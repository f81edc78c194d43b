// Negative 16-bit indices gather doubles.
// args: n=1100; index[n]=rand(-50,49); table[100]; out[n]
// expect: gather
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void gather_signed_index(size_t n, const int16_t *restrict index, const double *restrict table,
                         double *restrict out) {
  const double *middle = table + 50;
  for (size_t i = 0; i < n; i++)
    out[i] = middle[index[i]];
}
