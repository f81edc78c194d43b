// Control flow: two paths jump into a shared tail.
// args: n=4000; heat[n]; load[n]; fan[n]; alarm[n]
// gets: znver4 x86-64-v3: vectorized, masked store

void goto_shared_tail(int n, const float *restrict heat, const float *restrict load,
                      float *restrict fan, float *restrict alarm) {
  for (int i = 0; i < n; i++) {
    if (heat[i] > 0.5f)
      goto warn;
    fan[i] = load[i] * 0.5f;
    if (load[i] < 0.25f)
      continue;
    goto cool;
  warn:
    alarm[i] = heat[i] - 0.5f;
  cool:
    fan[i] = heat[i] + load[i];
  }
}
