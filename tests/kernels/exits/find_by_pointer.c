// A search with moving pointers.
// args: n=1100; at=rand(0,n+n//4); key=7; x[n]=7 if i==at else rand(7+(i<at),20)
// expect: early exit
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

ptrdiff_t find_by_pointer(const uint16_t *x, size_t n, uint16_t key) {
  const uint16_t *p = x, *end = x + n;
  while (p != end && *p != key)
    ++p;
  return p - x;
}
