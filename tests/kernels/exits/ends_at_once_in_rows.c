// Most searches end within the iterations that scalar code tries first.
// args: n=300; width=rand(1,40); text[n*width]=pick(0,1,2,3,4,5); out[n]
// gets: znver4 x86-64-v3: vectorized, early exit
#include <stddef.h>
#include <stdint.h>

void ends_at_once_in_rows(size_t n, size_t width, const uint8_t *text, uint32_t *restrict out) {
  for (size_t row = 0; row < n; row++) {
    size_t i = 0;
    while (i < width && text[row * width + i])
      i++;
    out[row] = i;
  }
}
