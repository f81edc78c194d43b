// The strides are negative or zero for some sizes, and rows and columns meet for others.
// args: n=24; down=n%5*9-9; across=n%3-1; in[n*n]; all[60*n+1]; out=&all[20*n]
// expect: unroll and jam, cache tiles, gather
// chosen: znver4 x86-64-v3

void any_two_strides(int n, int down, int across, const float *restrict in, float *all,
                     float *out) {
  (void)all;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        out[i * down + j * across] += in[i * n + k] * in[k * n + j];
}
