// Quotients of complex floats round as GCC's library does, and the extreme ones reach it.
// args: n=300; y[2*n]
// args: a[2*n]=pick(inf,-inf,nan,0.,-0.,1e30,1e-30,1e-42) if rand(0,40)==0 else rand(-9.,9.)
// args: b[2*n]=pick(inf,-inf,nan,0.,-0.,1e30,1e-30,1e-42) if rand(0,40)==0 else rand(-9.,9.)
// gets: znver4 x86-64-v3: vectorized, rare call
#include <stddef.h>
#include <stdint.h>

typedef float _Complex __attribute__((may_alias)) number;

void float_quotients(size_t n, const float *a, const float *b, float *y) {
  for (size_t i = 0; i < n; i++)
    ((number *)y)[i] = ((const number *)a)[i] / ((const number *)b)[i];
}
