// InstCombine takes an exclusive or with the width less one for a subtraction from it, which holds
// only if the width is a power of two (llvm-project#200583).
// args: n=300; x[n]=pick(0,1<<rand(0,23),rand(0,2**24-1)); out[n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

typedef unsigned _BitInt(24) word;

static word flipped_count(word v) {
  return v ? (word)((word)__builtin_clzg((word)(v & -v)) ^ (word)23) : (word)24;
}

void lowest_bit_of_24(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (word)(flipped_count((word)x[i] * (word)5) * (word)3);
}
