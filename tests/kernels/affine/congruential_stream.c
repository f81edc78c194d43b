// A random number generator whose every state is used.
// args: n=1100; seed=rand(0,2**64-1); out[n]
// expect: affine scan
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint64_t congruential_stream(size_t n, uint64_t seed, float *out) {
  for (size_t i = 0; i < n; i++) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    out[i] = (uint32_t)(seed >> 40) * 0x1p-24f;
  }
  return seed;
}
