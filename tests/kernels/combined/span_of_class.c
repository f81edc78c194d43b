// A table look-up decides the exit.
// args: n=1100; at=rand(0,n+n//4); allowed[256]=int(i>=48); text[n]=32 if i==at else rand(48,255)
// expect: table in registers, early exit
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t span_of_class(size_t n, const uint8_t allowed[static 256], const uint8_t *text) {
  size_t i = 0;
  while (i < n && allowed[text[i]])
    i++;
  return i;
}
