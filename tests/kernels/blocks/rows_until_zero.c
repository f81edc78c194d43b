// A loop of unknown length has the guard in its body.
// args: n=40; steps[n+1]=rand(1,8) if i<n else 0; in[8*n+8]; out[8*n+8]
// gets: znver4 x86-64-v3: packed, alias guard

unsigned rows_until_zero(const long *steps, const unsigned *in, unsigned *out) {
  unsigned last = 0;
  for (; *steps; in += *steps++, out += 8) {
#pragma clang loop unroll(full)
    for (int x = 0; x < 8; x++)
      out[x] = (in[x] ^ in[x] >> 3) * 5 + last;
    last = out[7] & 15;
  }
  return last;
}
