// Quotients of complex doubles round as GCC's library does, and the extreme ones reach it.
// args: n=300; y[2*n]
// args: a[2*n]=pick(inf,-inf,nan,0.,-0.,1e300,1e-300,1e-70) if rand(0,40)==0 else rand(-9.,9.)
// args: b[2*n]=pick(inf,-inf,nan,0.,-0.,1e300,1e-300,1e-70) if rand(0,40)==0 else rand(-9.,9.)
// gets: znver4 x86-64-v3: vectorized, rare call
#include <stddef.h>
#include <stdint.h>

typedef double _Complex __attribute__((may_alias)) number;

void double_quotients(size_t n, const double *a, const double *b, double *y) {
  for (size_t i = 0; i < n; i++)
    ((number *)y)[i] = ((const number *)a)[i] / ((const number *)b)[i];
}
