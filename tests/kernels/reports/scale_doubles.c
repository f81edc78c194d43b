// A loop of `ldexp` on doubles, whose exponents are half as wide as its values. The lowering to
// `vscalefpd`, which llvm-project#166839 added, crashes if eight doubles do not fit a register.
// args: n=300; x[n]; e[n]=rand(-1100,1100); out[n]
#include <stddef.h>
#include <stdint.h>

void scale_doubles(size_t n, const double *restrict x, const int32_t *restrict e,
                   double *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = __builtin_ldexp(x[i], e[i]);
}
