// Changes a field at the end of a 7-byte record. The narrowed load and store reached past the
// record (llvm-project#119203).
// args: n=100; records[7*n]=rand(0,2**8-1)
#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((packed, may_alias)) {
  uint64_t low : 36, high : 20;
} record;

void update_packed_field(size_t n, uint8_t *records) {
  for (size_t i = 0; i < n; i++)
    ((record *)records)[i].high ^= 0x80421;
}
