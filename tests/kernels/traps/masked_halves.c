// Two loads under one mask, of which a constant switches the upper register off. Without AVX-512,
// LLVM's back end can load that register all the same.
// args: a[16]; b[16]; key[16]=rand(0,1); out[16]

void masked_halves(const int *restrict a, const int *restrict b, const char *restrict key,
                   int *restrict out) {
#pragma clang loop vectorize_width(16) vectorize_predicate(enable) unroll(disable)
  for (int i = 0; i < 16; i++) {
    int x = -1, y = 0;
    if (key[i] == 0 && i % 6 < 2 && i < 8)
      x = a[i], y = b[i];
    out[i] = x + y;
  }
}
