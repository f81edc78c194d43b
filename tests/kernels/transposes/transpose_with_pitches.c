// The arrays may overlap, and for a large n so do the rows of the result.
// args: n=40; columns=13; from=15; to=33; in[n*from]; out[columns*to+n]
// expect: register transpose, unroll and jam

void transpose_with_pitches(int n, int columns, int from, int to, const double *in, double *out) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < columns; c++)
      out[c * to + r] = in[r * from + c];
}
