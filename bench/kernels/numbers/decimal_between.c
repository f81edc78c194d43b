// Marks the 128-bit decimals that lie in a range.
// args: n=2000; low=-10**18; high=10**18; column[2*n]=rand(-8,8) if i%2 else rand(-2**63,2**63-1)
// args: match[n]
// gets: znver4: vectorized, halves, interleave group
// gets: x86-64-v3: scalar
#include <stddef.h>
#include <stdint.h>

typedef __int128 decimal __attribute__((aligned(8), may_alias));

void decimal_between(size_t n, int64_t low, int64_t high, const int64_t *restrict column,
                     uint8_t *restrict match) {
  const decimal *v = (const decimal *)column;
  __int128 from = (__int128)low * 100, to = (__int128)high * 100;
  for (size_t i = 0; i < n; i++)
    match[i] = v[i] >= from && v[i] <= to;
}
