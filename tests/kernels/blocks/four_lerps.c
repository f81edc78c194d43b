// One block whose three pointers may overlap.
// args: a[4]; b[4]; out[4]
// gets: znver4 x86-64-v3: packed, alias guard

void four_lerps(const float *a, const float *b, float *out) {
  out[0] = (a[0] + b[0]) * 0.5f - out[0];
  out[1] = (a[1] + b[1]) * 0.5f - out[1];
  out[2] = (a[2] + b[2]) * 0.5f - out[2];
  out[3] = (a[3] + b[3]) * 0.5f - out[3];
}
