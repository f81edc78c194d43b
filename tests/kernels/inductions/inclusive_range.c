// The counter stops at its last value, as in Rust's `first..=last`.
// args: n=1100; out[n+1]
// expect: vectorized
// chosen: znver4 x86-64-v3

unsigned inclusive_range(unsigned n, unsigned *out) {
  unsigned i = 0;
  for (_Bool is_last = 0; !is_last && i <= n; i += !is_last) {
    is_last = i >= n;
    out[i] = i * i;
  }
  return i;
}
