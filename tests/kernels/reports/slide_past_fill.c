// Fills the start of a record and slides the record down. MemCpyOpt drops the move as one within
// the filled bytes, though its source ends beyond them (llvm-project#206451).
// args: n=100; records[64*n]=rand(1,255); fill=0
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void slide_past_fill(size_t n, uint8_t *records, uint8_t fill) {
  for (size_t i = 0; i < n; i++) {
    uint8_t *record = records + 64 * i;
    memset(record, fill, 40);
    memmove(record, record + 16, 40);
  }
}
