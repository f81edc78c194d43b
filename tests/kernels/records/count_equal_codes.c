// Counts the codes of 12 bytes that equal a key.
// args: n=500; codes[12*n]=int(rand(0,30)==0); key[12]=0
// expect: vectorized
#include <stddef.h>
#include <stdint.h>
#include <string.h>

size_t count_equal_codes(size_t n, const char *codes, const char *key) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++)
    count += memcmp(codes + 12 * i, key, 12) == 0;
  return count;
}
