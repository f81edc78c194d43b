// Dependence testing: odd elements are made from even ones.
// args: n=8000; level[n]; trim[n]
// gets: znver4: vectorized, interleave group
// gets: x86-64-v3: vectorized, interleave group, scatter

void odd_from_even(int n, float *restrict level, const float *restrict trim) {
  for (int i = 1; i + 1 < n; i += 2)
    level[i] = 0.5f * (level[i - 1] + level[i + 1]) + trim[i];
}
