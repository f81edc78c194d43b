// args: n=1100; length=rand(1,40); k=rand(0,length-1); key[length]; data[n]
// expect: split range
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int key_with_cursor(size_t n, int length, int k, const uint8_t *key, uint8_t *data) {
  for (size_t i = 0; i < n; i++) {
    data[i] ^= key[k++];
    if (k >= length)
      k = 0;
  }
  return k;
}
