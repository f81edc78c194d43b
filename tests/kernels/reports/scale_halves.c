// Scales halves by powers of two. Where the back end widens them to floats for `vscalefps`, it
// forgets to convert the exponents (llvm-project#199263).
// args: n=40; x[8*n]=rand(-9.,9.); e[8*n]=rand(-8,8); out[8*n]
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef _Float16 halves __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(32)));
typedef int16_t shorts __attribute__((vector_size(16)));

void scale_halves(size_t n, const float *restrict x, const int16_t *restrict e,
                  float *restrict out) {
  for (size_t i = 0; i < n; i++) {
    floats wide;
    shorts by;
    memcpy(&wide, x + 8 * i, sizeof wide);
    memcpy(&by, e + 8 * i, sizeof by);
    halves v = __builtin_convertvector(wide, halves);
#ifdef __clang__
    v = __builtin_elementwise_ldexp(v, by);
#else
    for (int k = 0; k < 8; k++)
      v[k] = (_Float16)ldexpf(v[k], by[k]);
#endif
    wide = __builtin_convertvector(v, floats);
    memcpy(out + 8 * i, &wide, sizeof wide);
  }
}
