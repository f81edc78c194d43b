// An interpreter whose registers trade places. Copying the dispatch into each case updates one phi
// with the new value of another (llvm-project#194832).
// args: n=300; code[n+1]=rand(0,4) if i<n else 5; out[n+1]
#include <stddef.h>
#include <stdint.h>

uint32_t two_register_machine(size_t n, const uint8_t *restrict code, uint32_t *restrict out) {
  uint32_t previous = 0, current = (uint32_t)n;
  for (;;) {
    uint32_t next;
    *out++ = current;
    switch (*code++) {
    case 0:
      next = current + 1;
      break;
    case 1:
      next = previous;
      break;
    case 2:
      next = current * 3 + previous;
      break;
    case 3:
      next = current & 1 ? previous : 9;
      break;
    case 4:
      next = code[0];
      break;
    case 5:
      return previous;
    default:
      __builtin_unreachable();
    }
    previous = current;
    current = next;
  }
}
