// Dependence testing: one half of an array is made from the other.
// args: n=4000; wave[2*n]; gain[n]
// gets: znver4 x86-64-v3: vectorized

void upper_from_lower(int n, float *restrict wave, const float *restrict gain) {
  for (int i = 0; i < n; i++)
    wave[n + i] = -wave[i] * gain[i];
}
