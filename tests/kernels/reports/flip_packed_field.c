// Updates a narrow bit-field of a packed word that is five bytes long. The field beside it must
// keep its value (llvm-project#69885).
// args: n=300; records[5*n]=rand(0,2**8-1); x[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct __attribute__((packed)) record {
  uint32_t kind : 3, state : 2, count : 31;
};

void flip_packed_field(size_t n, uint8_t *restrict records, const uint32_t *restrict x) {
  for (size_t i = 0; i < n; i++) {
    struct record r;
    memcpy(&r, records + 5 * i, sizeof r);
    r.state = -(uint32_t)r.state ^ -(x[i] | ~1u);
    memcpy(records + 5 * i, &r, sizeof r);
  }
}
