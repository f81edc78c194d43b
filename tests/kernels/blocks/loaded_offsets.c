// The guard needs offsets that the block itself loads.
// args: n=16; at[2]=rand(0,n); x[n+8]
// overlap: never
// gets: znver4 x86-64-v3: packed, alias guard

void loaded_offsets(const int *at, double *x) {
  double *to = x + at[0];
  const double *from = x + at[1];
#pragma clang loop unroll(full)
  for (int i = 0; i < 8; i++)
    to[i] = (from[i] + 1) * 3;
}
