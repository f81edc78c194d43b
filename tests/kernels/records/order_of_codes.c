// Tells which of two columns has the earlier code of 10 bytes.
// args: n=500; a[10*n]=200*int(rand(0,9)==0); b[10*n]=100*int(rand(0,9)==0); out[n]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void order_of_codes(int n, const uint8_t *a, const uint8_t *b, uint8_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = memcmp(a + 10 * i, b + 10 * i, 10) <= 0;
}
