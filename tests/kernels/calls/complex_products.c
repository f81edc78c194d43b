// Products of complex floats, a few of which are infinite and need the library to repair them.
// args: n=300; a[2*n]=pick(inf,-inf,nan) if rand(0,90)==0 else rand(-9.,9.)
// args: b[2*n]=pick(inf,0.) if rand(0,90)==0 else rand(-9.,9.); y[2*n]
// gets: znver4 x86-64-v3: vectorized, rare call

typedef float _Complex __attribute__((may_alias, aligned(4))) number;

void complex_products(int n, const float *a, const float *b, float *y) {
  for (int i = 0; i < n; i++)
    ((number *)y)[i] = ((const number *)a)[i] * ((const number *)b)[i];
}
