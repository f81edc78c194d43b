// A local array that an element of the data indexes.
// args: n=1100; x[n]; which[n]=rand(0,2); y[n]
// expect: private array
void pick_of_three(int n, const float *restrict x, const int *restrict which, float *restrict y) {
  for (int i = 0; i < n; i++) {
    const float forms[3] = {x[i], -x[i], x[i] * x[i]};
    y[i] = forms[which[i]];
  }
}
