// The factors come from an array, and a zero ends them.
// args: n=1100; term[n]=0 if rand(0,899)==0 else rand(1,9)
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

uint16_t continued_fraction(size_t n, const uint16_t *term) {
  uint16_t p = 1, q = 0;
  for (size_t i = 0; i < n && term[i]; i++) {
    uint16_t next = term[i] * p + q;
    q = p;
    p = next;
  }
  return p ^ q << 1;
}
