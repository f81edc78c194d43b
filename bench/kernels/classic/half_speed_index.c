// Inductions: the input index moves at half speed.
// args: n=8000; coarse[(n+1)//2]; detail[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, repeated elements, gather

void half_speed_index(int n, const float *restrict coarse, const float *restrict detail,
                      float *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = coarse[i / 2] + detail[i];
}
