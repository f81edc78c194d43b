// The count before each update is also stored.
// args: n=1100; key[n]=rand(0,9); counts[10]; rank[n]
// expect: colliding update
// decline: dependence
#include <stdint.h>

void rank_within_key(int n, const uint8_t *restrict key, uint16_t *restrict counts,
                     uint16_t *restrict rank) {
  for (int i = 0; i < n; i++)
    rank[i] = counts[key[i]]++;
}
