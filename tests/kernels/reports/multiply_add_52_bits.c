// A multiply-add of 64-bit lanes whose product fits 52 bits. The back end chose `vpmadd52luq` at a
// width that the CPU lacks (llvm-project#160928).
// args: n=300; a[n]=rand(0,2**64-1); b[n]=rand(0,2**64-1); out[n]
#include <stddef.h>
#include <stdint.h>

void multiply_add_52_bits(size_t n, const uint64_t *restrict a, const uint64_t *restrict b,
                          uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (a[i] & 0xfffff) * 0xfffffffb + b[i];
}
