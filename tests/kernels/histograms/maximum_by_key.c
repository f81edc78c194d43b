// The update is a conditional maximum.
// args: n=1100; key[n]=rand(0,30); x[n]=rand(-99,i); best[31]
// expect: colliding update
#include <stddef.h>
#include <stdint.h>

void maximum_by_key(size_t n, const int32_t *restrict key, const int32_t *restrict x,
                    int32_t *restrict best) {
  for (size_t i = 0; i < n; i++)
    if (x[i] > best[key[i]])
      best[key[i]] = x[i];
}
