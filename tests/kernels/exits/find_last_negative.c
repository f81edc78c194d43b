// A backward search with an int counter.
// args: n=1100; at=rand(-1-n//4,n-1); x[n]=-1. if i==at else rand(0. if i>at else -1.,1.)
// expect: reversed access, early exit
// chosen: znver4 x86-64-v3

int find_last_negative(int n, const float *x) {
  int i;
  for (i = n - 1; i >= 0; i--)
    if (x[i] < 0)
      break;
  return i;
}
