// Scales complex doubles in place and downwards. One of them is infinite in both parts.
// args: n=300; re=0.5; im=0.; at=rand(0,n); x[2*n]=inf if i//2==at else rand(-9.,9.)
// gets: znver4 x86-64-v3: vectorized, rare call

void complex_scaling(int n, double re, double im, double *x) {
  double _Complex scale = __builtin_complex(re, im);
  for (double *p = x + 2 * n; p != x;) {
    p -= 2;
    double _Complex product = __builtin_complex(p[0], p[1]) * scale;
    p[0] = __real__ product, p[1] = __imag__ product;
  }
}
