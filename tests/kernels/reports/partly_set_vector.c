// Sets one lane of a wide vector on several paths, and leaves the rest unset. The register
// coalescer crashed on a copy of the unset part (llvm-project#196895).
// args: n=100; x[n]=rand(0,9); out[n]
#include <stddef.h>
#include <stdint.h>

typedef int32_t wide __attribute__((vector_size(64)));

void partly_set_vector(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    wide v;
    v[0] = 0;
    switch (x[i]) {
    case 8:
      break;
    case 0:
      out[i] = 1;
      __attribute__((fallthrough));
    default:
      for (int32_t left = x[i]; left > 2; left -= 3)
        v[0] = left;
    }
    v[3] = v[5] = 1;
    out[i] += v[0] + v[x[i] & 1 ? 3 : 5];
  }
}
