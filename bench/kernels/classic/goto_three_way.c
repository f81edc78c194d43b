// Control flow: a three-way branch written with gotos.
// args: n=4000; error[n]=pick(0.,rand(-1.,1.),rand(-1.,1.)); up[n]; down[n]; out[n]
// gets: znver4 x86-64-v3: vectorized

void goto_three_way(int n, const float *restrict error, const float *restrict up,
                    const float *restrict down, float *restrict out) {
  for (int i = 0; i < n; i++) {
    if (error[i] < 0)
      goto raise;
    if (error[i] > 0)
      goto lower;
    out[i] = 0;
    goto next;
  raise:
    out[i] = -error[i] * up[i];
    goto next;
  lower:
    out[i] = error[i] * down[i] - 1;
  next:;
  }
}
