// The distance of two rows changes in each iteration, and may pass through zero.
// args: n=40; down=rand(-9,9); up=rand(-9,9); in[18*n+8]; out[18*n+8]
// gets: znver4 x86-64-v3: packed, alias guard, vector variable

void drifting_rows(int n, int down, int up, const unsigned *in, unsigned *out) {
  unsigned state[8] = {0};
  in += 9 * n;
  out += 9 * n;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < 8; x++)
      out[y * up + x] = state[x] = (state[x] >> 1 ^ state[x]) + in[y * down + x];
}
