// Two short sums share a stage, and the first is used before the second is ready.
// args: in[8]=rand(0,60000)
// gets: znver4 x86-64-v3: packed
#include <stdint.h>

static inline unsigned mix(unsigned v) { return ((v ^ v >> 7) + (v << 3) ^ v >> 2) + (v & 0x5555); }

unsigned two_sums_of_one_stage(const unsigned *in) {
  unsigned stage[8], total = 0;
  for (int i = 0; i < 8; i++)
    stage[i] = mix(mix(in[i]));
  for (int half = 0; half < 2; half++) {
    unsigned sum = 0;
    for (int i = 0; i < 4; i++)
      sum += mix(half ? stage[i] - stage[i + 4] : stage[i] + stage[i + 4]);
    total ^= sum >> (half + 1);
  }
  return total;
}
