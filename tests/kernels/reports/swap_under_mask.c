// Exchanges a carried value with an element where that is larger. InstCombine moves the masked load
// below the store that overwrites it (llvm-project#216989).
// args: n=300; kept[n]; fresh[n]; flags[n]=rand(0,1); out[n]
#include <stddef.h>
#include <stdint.h>

void swap_under_mask(size_t n, int32_t *restrict kept, const int32_t *restrict fresh,
                     const int32_t *restrict flags, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t carried = fresh[i];
    if (flags[i] && carried > 0) {
      int32_t old = kept[i];
      kept[i] = carried;
      carried = old;
    }
    out[i] = carried;
  }
}
