// A convolution over channels: the filters share the loads of the input.
// args: n=70; filters=7; channels=3; taps=4; w[filters*channels*taps]; in[channels*(n+taps)]
// args: out[filters*n]
// expect: unroll and jam

void filter_bank(int n, int filters, int channels, int taps, const float *restrict w,
                 const float *restrict in, float *restrict out) {
  for (int f = 0; f < filters; f++)
    for (int c = 0; c < channels; c++)
      for (int x = 0; x < n; x++)
        for (int t = 0; t < taps; t++)
          out[f * n + x] += w[(f * channels + c) * taps + t] * in[c * (n + taps) + x + t];
}
