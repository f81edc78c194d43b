// The second half reads what the first has written.
// args: n=24; a[n*n]
// expect: alias guard, scatter

void transpose_onto_itself(int n, int *a) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < n; c++)
      a[c * n + r] = a[r * n + c] + 1;
}
