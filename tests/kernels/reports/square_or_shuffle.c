// Either squares a vector of bytes or only shuffles it. Branch folding hoists a copy from both arms
// and keeps one arm's claim that its source is undefined (llvm-project#204549,
// llvm-project#205135).
// args: n=300; start[8]=rand(-2**7,2**7-1); choice[n]=pick(0,0,0,1); out[8]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int8_t bytes __attribute__((vector_size(8)));
typedef uint8_t unsigned_bytes __attribute__((vector_size(8)));

void square_or_shuffle(size_t n, const int8_t *restrict start, const uint8_t *restrict choice,
                       int8_t *restrict out) {
  bytes first;
  memcpy(&first, start, sizeof first);
  unsigned_bytes v = (unsigned_bytes)(first <= 0);
  for (size_t i = 0; i < n; i++) {
    v = __builtin_shufflevector(v, v, 2, 5, 0, 7, 1, 3, 2, 6);
    if (choice[i])
      v *= v;
  }
  memcpy(out, &v, sizeof v);
}
