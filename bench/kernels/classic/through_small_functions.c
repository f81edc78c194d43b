// Calls: the body is spread over small functions.
// args: n=4000; x[n]; y[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, early clamp

static float clamp(float v) { return v < 0 ? 0 : v > 1 ? 1 : v; }

static void ease(float *to, float t) { *to = t * t * (3 - 2 * t); }

void through_small_functions(int n, const float *x, const float *y, float *out) {
  for (int i = 0; i < n; i++)
    ease(out + i, clamp(x[i] + y[i]));
}
