// A byte store may change the buffer's pointer and length.
// args: n=1100; data[n]
// expect: promoted
#include <stddef.h>
#include <stdint.h>

struct Buffer {
  uint8_t *data;
  size_t length;
  uint8_t key;
};
struct Buffer buffer;

void buffer_in_struct(size_t n, uint8_t *data) {
  buffer = (struct Buffer){data, n, 0x5A};
  __asm__("" ::: "memory");
  for (size_t i = 0; i < buffer.length; i++)
    buffer.data[i] ^= buffer.key;
}
