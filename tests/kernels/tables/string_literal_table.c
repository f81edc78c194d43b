// A string literal of 32 letters is the table.
// args: n=1100; x[n]; out[n]
// expect: table in registers
// chosen: znver4 x86-64-v3
#include <stdint.h>

void string_literal_table(int n, const uint32_t *restrict x, char *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[x[i] % 32];
}
