// The search reads one field of each record and returns another.
// args: n=1100; at=rand(0,n+n//4); key=5000; records[2*n]=key if i==2*at else rand(0,999)
// expect: interleave group, early exit
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t find_in_records(size_t n, const uint32_t *records, uint32_t key) {
  for (size_t i = 0; i < n; i++)
    if (records[2 * i] == key)
      return records[2 * i + 1];
  return 0;
}
