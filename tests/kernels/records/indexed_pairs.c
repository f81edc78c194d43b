// Looks up records of two halves by an index.
// args: n=600; at[n]=rand(0,999); table[2000]; out[n]
// overlap: never
// expect: fields in words, gather
#include <stdint.h>

void indexed_pairs(int n, const uint16_t *at, const int16_t *table, int *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = table[2 * at[i]] * table[2 * at[i] + 1];
}
