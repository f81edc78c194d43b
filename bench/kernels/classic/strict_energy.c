// Reductions: a float sum in source order, beside a store.
// args: n=4000; mass[n]; speed[n]; energy[n]
// gets: znver4 x86-64-v3: packed

float strict_energy(int n, const float *restrict mass, const float *restrict speed,
                    float *restrict energy) {
  float total = 0;
  for (int i = 0; i < n; i++) {
    energy[i] = 0.5f * mass[i] * speed[i] * speed[i];
    total += energy[i];
  }
  return total;
}
