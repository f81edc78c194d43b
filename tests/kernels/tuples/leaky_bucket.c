// An unsigned backlog drains at a fixed rate, until it overflows.
// args: n=1100; rate=rand(400,600); most=9000; x[n]=4000000000 if rand(0,999)==0 else rand(0,1000)
// expect: clamped scan
#include <stddef.h>
#include <stdint.h>

size_t leaky_bucket(size_t n, unsigned rate, unsigned most, const unsigned *x) {
  unsigned backlog = 0;
  for (size_t i = 0; i < n; i++) {
    backlog = (backlog > rate ? backlog - rate : 0) + x[i];
    if (backlog > most)
      return i;
  }
  return n + backlog;
}
