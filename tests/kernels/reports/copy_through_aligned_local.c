// Passes a record through locals of different alignments. MemCpyOpt can lower the alignment of one
// that an aligned store still writes (llvm-project#208092).
// args: n=100; x[3*n]=rand(0,2**64-1); which[n]=rand(0,2); out[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  uint64_t words[3];
} record;

static __attribute__((noinline)) void fill(record *to, const uint64_t *from) {
  for (int k = 0; k < 3; k++)
    to->words[k] = from[k] + k;
}

void copy_through_aligned_local(size_t n, const uint64_t *restrict x, const uint8_t *restrict which,
                                uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    _Alignas(16) record first;
    _Alignas(32) record last;
    record middle;
    fill(&first, x + 3 * i);
    middle = first;
    last = middle;
    out[i] = last.words[which[i]];
    memcpy(&last, x + 3 * i, sizeof last);
    out[i] += last.words[2 - which[i]];
  }
}
