// Three partial sums, through a moving pointer.
// args: n=1100; x[3*n]
// expect: rerolled
int three_sums(long n, const short *x) {
  int a = 0, b = 0, c = 0;
  for (; n > 0; n--, x += 3) {
    a += x[0] * x[0];
    b += x[1] * x[1];
    c += x[2] * x[2];
  }
  return a + b + c;
}
