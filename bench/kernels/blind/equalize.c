// A second-order filter on each channel of interleaved audio.
// args: n=512; channels=2; in[n*channels]; out[n*channels]; k[5]=(.2,.4,.2,-.4,.2)[i]
// gets: znver4 x86-64-v3: vectorized
void equalize(const float *in, float *out, int n, int channels, const float *k) {
  float z1[8] = {0}, z2[8] = {0};
  for (int i = 0; i < n; i++)
    for (int c = 0; c < channels; c++) {
      float x = in[i * channels + c];
      float y = k[0] * x + z1[c];
      z1[c] = k[1] * x - k[3] * y + z2[c];
      z2[c] = k[2] * x - k[4] * y;
      out[i * channels + c] = y;
    }
}
