// A loop with a signed bound and an unsigned one. Taking the first as either kind in turn, LLVM
// decides it once, ahead of the loop (llvm-project#180870, llvm-project#181171).
// args: n=100; limits[n]=rand(-3,40); lengths[n]=rand(0,50); out[n]
#include <stddef.h>
#include <stdint.h>

void two_bounds_one_signed(size_t n, const int32_t *restrict limits,
                           const uint32_t *restrict lengths, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t limit = limits[i], at = 1;
    uint32_t length = lengths[i] & INT32_MAX;
    while (limit > 0 && at + 1 < limit && (uint32_t)(at - 1) < length)
      at++;
    out[i] = at;
  }
}
