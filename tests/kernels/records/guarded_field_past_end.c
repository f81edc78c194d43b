// The field after the last flag does not exist, and that flag is clear.
// args: n=700; in[2*n-1 if n else 0]=0 if i==2*n-2 else rand(0,3); out[n]
// overlap: never
// expect: page guard
#include <stddef.h>
#include <stdint.h>

void guarded_field_past_end(size_t n, const uint16_t *restrict in, uint16_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = in[2 * i] ? in[2 * i + 1] : 9;
}
