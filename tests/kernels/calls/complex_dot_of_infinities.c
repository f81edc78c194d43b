// A relaxed sum of products, one of which is infinite only once the library has repaired it.
// args: n=300; at=rand(0,n); a[2*n]=inf if i//2==at else rand(-1.,1.); y[2]
// args: b[2*n]=(0. if i%2 else 1.) if i//2==at else rand(-1.,1.)
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, rare call, reduction

typedef float _Complex __attribute__((may_alias)) number;

void complex_dot_of_infinities(int n, const float *a, const float *b, float *y) {
  number total = 1;
  for (int i = 0; i < n; i++)
    total += ((const number *)a)[i] * ((const number *)b)[i];
  y[0] = __real__ total, y[1] = __imag__ total;
}
