// A loop that branches on a flag and hands one carried value to another. Jump threading copies the
// branch, and then replaces the older value with the newer (llvm-project#204859).
// args: n=300; x[n]=rand(0,9); out[n]
#include <stddef.h>
#include <stdint.h>

uint32_t delayed_flag_branch(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  uint32_t older = 1, newer = 2;
  _Bool odd = 0;
  for (size_t i = 0;; i++) {
    if (odd ^ (older > 4))
      out[i - 1] = older;
    if (i == n)
      return older;
    older = newer;
    newer = x[i] > 2 ? x[i] : newer;
    odd = x[i] & 1;
  }
}
