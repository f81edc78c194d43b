// Feeds a small vector through a product of wider ones, and takes lanes from that and from a
// constant. The result had a lane from the wrong source (llvm-project#180409).
// args: n=30; start[4]=rand(0,9); out[4*n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t four __attribute__((vector_size(16)));
typedef uint32_t sixteen __attribute__((vector_size(64)));

void shuffle_of_wide_product(size_t n, const uint32_t *restrict start, uint32_t *restrict out) {
  four v;
  memcpy(&v, start, sizeof v);
  for (size_t i = 0; i < n; i++) {
    sixteen spread = __builtin_shufflevector(v, v, 1, 3, 0, 2, 2, 0, 1, 3, 3, 1, 2, 0, 0, 3, 2, 1);
    v = __builtin_shufflevector((sixteen){6, 6, 6},
                                spread * (sixteen){0, 0, 0, 0, 0, 0, 0, 0, 0, 3}, 1, 5, 30, 25);
    memcpy(out + 4 * i, &v, sizeof v);
  }
}
