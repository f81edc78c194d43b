// The next address is the value just loaded.
// args: n=1100; next[n+1]=i-1
// refuse: unsafe-read-ahead
#include <stdint.h>

int linked_walk(int n, const int32_t *next) {
  int length = 0;
  for (int at = n; at >= 0; at = next[at])
    length++;
  return length;
}
