// The key's length is known only at run time.
// args: n=1100; length=rand(1,20); key[length]; data[n]
// expect: periodic index, range guard
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void variable_period(size_t n, size_t length, const uint8_t *restrict key, uint8_t *restrict data) {
  for (size_t i = 0; i < n; i++)
    data[i] += key[i % length];
}
