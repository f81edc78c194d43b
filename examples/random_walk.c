// A running total, in which each iteration needs the one before.
#include <stddef.h>
#include <stdint.h>

void random_walk(size_t n, const uint8_t coins[restrict n], int32_t path[restrict n]) {
  int32_t position = 0;
  for (size_t i = 0; i < n; i++) {
    position += coins[i] & 1 ? 1 : -1;
    path[i] = position;
  }
}
