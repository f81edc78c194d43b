// 64-bit sums of 32-bit words.
// args: n=1100; words[n]=rand(0,2**32-1); out[2]
// expect: sum of running sums
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void word_sums_by_pointer(const uint32_t *restrict words, size_t n, uint64_t *restrict out) {
  uint64_t a = out[0], b = out[1];
  for (const uint32_t *end = words + n; words < end; words++)
    b += a += *words;
  out[0] = a;
  out[1] = b;
}
