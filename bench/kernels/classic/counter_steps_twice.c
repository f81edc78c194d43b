// Inductions: a counter goes up twice in each iteration.
// args: n=4000; mono[n]; pan=.3; stereo[2*n]
// gets: znver4: vectorized, whole rows
// gets: x86-64-v3: vectorized, interleave group

void counter_steps_twice(int n, float pan, const float *restrict mono, float *restrict stereo) {
  int k = -1;
  for (int i = 0; i < n; i++) {
    stereo[++k] = mono[i] * pan;
    stereo[++k] = mono[i] * (1 - pan);
  }
}
