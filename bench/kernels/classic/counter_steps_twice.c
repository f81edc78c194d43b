// Inductions: a counter goes up twice in each iteration.
// args: n=4000; mono[n]; pan=.3; stereo[2*n]

void counter_steps_twice(int n, float pan, const float *restrict mono, float *restrict stereo) {
  int k = -1;
  for (int i = 0; i < n; i++) {
    stereo[++k] = mono[i] * pan;
    stereo[++k] = mono[i] * (1 - pan);
  }
}
