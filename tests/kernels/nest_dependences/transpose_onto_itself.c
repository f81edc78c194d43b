// The second half reads what the first has written.
// args: n=24; a[n*n]
// expect: outer loop, gather
// chosen: znver4 x86-64-v3

void transpose_onto_itself(int n, int *a) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++)
      a[c * n + r] = a[r * n + c] + 1;
}
