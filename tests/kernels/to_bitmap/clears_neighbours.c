// args: n=1100; x[n]; bits[(n+7)//8]
// expect: periodic index, colliding update
#include <stddef.h>
#include <stdint.h>

void clears_neighbours(size_t n, const int32_t *restrict x, uint8_t *restrict bits) {
  for (size_t i = 0; i < n; i++)
    bits[i / 8] = (bits[i / 8] & 0x55) | (x[i] > 0) << i % 8;
}
