// The best total of elements of which no two are adjacent.
// args: n=1100; x[n]=2000000 if rand(0,799)==0 else rand(-100,100)
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

int best_without_neighbours(size_t n, const int *x) {
  int take = 0, skip = 0;
  for (size_t i = 0; i < n; i++) {
    int best = take > skip ? take : skip;
    take = skip + x[i];
    skip = best;
  }
  return take > skip ? take : skip;
}
