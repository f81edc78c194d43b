// A running sum of vectors.
// args: n=300; x[4*n]; out[4*n]
// refuse: recurrence
#include <stddef.h>
#include <stdint.h>

typedef int32_t words __attribute__((vector_size(16), aligned(1), may_alias));

void vector_recurrence(int n, const int32_t *x, int32_t *out) {
  words sum = {0};
  for (int i = 0; i < n; i++)
    ((words *)out)[i] = sum += ((const words *)x)[i];
}
