// Scalar expansion: a temporary comes from the iteration before.
// args: n=4000; height[n]; width[n]; area[n]
// gets: znver4 x86-64-v3: vectorized, previous value

void carried_midpoint(int n, const float *restrict height, const float *restrict width,
                      float *restrict area) {
  float left = 0;
  for (int i = 0; i < n; i++) {
    float right = height[i] * height[i];
    area[i] = (left + right) * width[i] / 2;
    left = right;
  }
}
