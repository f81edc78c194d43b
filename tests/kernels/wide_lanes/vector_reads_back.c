// Each vector needs half of the one that was stored before it.
// args: n=300; x[4*n+2]
// refuse: dependence
#include <stddef.h>
#include <stdint.h>

typedef int32_t words __attribute__((vector_size(16), aligned(1), may_alias));

void vector_reads_back(int n, int32_t *x) {
  for (int i = 0; i < n; i++)
    *(words *)(x + 4 * i + 2) = *(const words *)(x + 4 * i) + 1;
}
