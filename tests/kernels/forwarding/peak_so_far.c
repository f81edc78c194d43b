// The running maximum may start as a NaN, which is known only once it is loaded.
// args: n=1100; x[n]; peak[n+1]=pick(nan,0.25)
// expect: forwarded, scan

void peak_so_far(int n, const float *x, float *peak) {
  for (int i = 1; i < n; i++)
    peak[i] = __builtin_fmaxf(peak[i - 1], x[i]);
}
