// A recurrence up each column, in place.
// args: n=130; rows=140; a[rows*n]
// expect: interchange

void substitute_upwards(long n, long rows, double *a) {
  for (long c = 0; c < n; c++)
    for (long r = rows - 2; r >= 0; r--)
      a[r * n + c] -= 0.5 * a[(r + 1) * n + c];
}
