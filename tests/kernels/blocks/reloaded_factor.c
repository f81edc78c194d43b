// Scalar code loads the factor again after each store, and a result leaves the block.
// args: x[8]; factor[1]; out[8]
// gets: znver4 x86-64-v3: packed, alias guard

int reloaded_factor(const unsigned *x, const unsigned *factor, unsigned *out) {
  out[0] = x[7] * *factor + 1;
  out[1] = x[6] * *factor + 2;
  out[2] = x[5] * *factor + 3;
  out[3] = x[4] * *factor + 4;
  out[4] = x[3] * *factor + 5;
  out[5] = x[2] * *factor + 6;
  out[6] = x[1] * *factor + 7;
  out[7] = x[0] * *factor + 8;
  return out[2] > x[1] ? (int)(out[0] & 255) : -1;
}
