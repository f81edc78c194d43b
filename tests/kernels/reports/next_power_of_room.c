// Rounds up to a power of two. InstCombine removed the test for small values, and kept a no-wrap
// flag that only held under it (llvm-project#91691).
// args: n=300; used[n]=pick(2**32-1,2**32-2,rand(2**31,2**32-1)); out[n]
#include <stddef.h>
#include <stdint.h>

void next_power_of_room(size_t n, const uint32_t *restrict used, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = used[i] < UINT32_MAX - 1 ? 1u << (32 - __builtin_clz(UINT32_MAX - 1 - used[i])) : 1;
}
