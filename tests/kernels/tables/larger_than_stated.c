// args: n=1100; book[40]; code[n]=rand(0,15) if i%97 else 39; out[n]
// expect: gather, table in registers
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void larger_than_stated(size_t n, const int32_t book[static restrict 16],
                        const int8_t *restrict code, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = book[code[i]];
}
