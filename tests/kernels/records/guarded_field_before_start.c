// The field ahead of the first flag does not exist, and that flag is clear.
// args: n=700; in[2*n]=0 if i==0 else rand(0,3); out[n]
// overlap: never
// expect: page guard
#include <stddef.h>

void guarded_field_before_start(ptrdiff_t n, const int *restrict in, int *restrict out) {
  for (ptrdiff_t i = 0; i < n; i++)
    out[i] = in[2 * i] ? in[2 * i - 1] : 9;
}
