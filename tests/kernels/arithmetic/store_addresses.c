// An address is computed for each lane and used as a value.
// args: n=1100; index[n]=rand(0,99); table[100]; out[n]
// expect: gather
#include <stddef.h>
#include <stdint.h>

void store_addresses(size_t n, const int32_t *restrict index, const int16_t *table,
                     int64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    const int16_t *p = table + index[i];
    out[i] = p > table + 50 ? p - table : *p;
  }
}
