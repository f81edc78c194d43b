// Marks the strings of a column that start with a prefix.
// args: n=600; offsets[n+1]=9*i+rand(0,6); text[9*n+8]=rand(97,100); length=4
// args: prefix[length]=97+i; matches[n]
// overlap: never
// gets: znver4 x86-64-v3: vectorized, early exit
#include <stdint.h>

void starts_with(const uint8_t *text, const int32_t *offsets, int n, const uint8_t *prefix,
                 int length, uint8_t *matches) {
  for (int row = 0; row < n; row++) {
    const uint8_t *s = text + offsets[row];
    int same = offsets[row + 1] - offsets[row] >= length;
    for (int k = 0; same && k < length; k++)
      same = s[k] == prefix[k];
    matches[row] = same;
  }
}
