// Small terms take an unsigned total over the top, and a flag says so.
// args: n=1100; start=2**32-600000; a[n]=rand(0,2000); b[n]=rand(0,5000000); out[3]
// expect: checked sum
#include <stddef.h>
#include <stdint.h>

void creeping_overflow(size_t n, uint32_t start, const uint32_t *restrict a,
                       const uint32_t *restrict b, uint32_t *restrict out) {
  uint32_t near = start, far = 0, wrapped = 0;
  for (size_t i = 0; i < n; i++)
    wrapped |= __builtin_add_overflow(near, a[i], &near);
  for (size_t i = 0; i < n; i++) {
    far += 2 * b[i];
    wrapped |= (far < 2 * b[i]) << 1;
  }
  out[0] = near, out[1] = far, out[2] = wrapped;
}
