// Maps hashes to buckets by the high half of a product.
// args: n=4000; buckets=1000003; hashes[n]=rand(0,2**63-1)*2; out[n]
// gets: znver4 x86-64-v3: vectorized, halves
#include <stddef.h>
#include <stdint.h>

void hash_to_bucket(size_t n, uint32_t buckets, const uint64_t *hashes, uint32_t *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (uint32_t)(((unsigned __int128)hashes[i] * buckets) >> 64);
}
