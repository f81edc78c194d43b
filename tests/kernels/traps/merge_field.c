// A masked merge of a bit field. LLVM's AVX-512 back end can get its ternary logic wrong.
// args: n=300; flag[n]=rand(0,1); field[n]=rand(0,2**32-1); word[n]=rand(0,2**32-1); out[n]
#include <stddef.h>
#include <stdint.h>

void merge_field(size_t n, const uint32_t *restrict flag, const uint32_t *restrict field,
                 const uint32_t *restrict word, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t old = word[i];
    out[i] = flag[i] ? (old & ~0x7ffu) | (field[i] & 0x7ffu) : old;
  }
}
