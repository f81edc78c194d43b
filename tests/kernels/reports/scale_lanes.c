// Scales each lane by a power of two. Where the back end widens the vectors for `vscalef`, it
// forgets to convert the exponents to floats (llvm-project#199263).
// args: n=100; x[4*n]; e[4*n]=rand(-20,20); out[4*n]
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef float floats __attribute__((vector_size(16)));
typedef int32_t ints __attribute__((vector_size(16)));

void scale_lanes(size_t n, const float *restrict x, const int32_t *restrict e,
                 float *restrict out) {
  for (size_t i = 0; i < n; i++) {
    floats v;
    ints by;
    memcpy(&v, x + 4 * i, sizeof v);
    memcpy(&by, e + 4 * i, sizeof by);
#ifdef __clang__
    v = __builtin_elementwise_ldexp(v, by);
#else
    for (int k = 0; k < 4; k++)
      v[k] = ldexpf(v[k], by[k]);
#endif
    memcpy(out + 4 * i, &v, sizeof v);
  }
}
