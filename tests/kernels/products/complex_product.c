// Two sums, over interleaved pairs, with pointers that walk.
// args: n=18; m=5; depth=140; a[2*m*depth]; b[2*depth*n]; c[2*m*n]
// expect: unroll and jam
#include <stddef.h>

void complex_product(size_t n, size_t m, size_t depth, const float *restrict a,
                     const float *restrict b, float *restrict c) {
  for (size_t i = 0; i < m; i++, a += 2 * depth, c += 2 * n)
    for (size_t j = 0; j < n; j++) {
      const float *left = a, *right = b + 2 * j;
      float re = 0, im = 0;
      for (size_t k = depth; k > 0; k--, left += 2, right += 2 * n) {
        re += left[0] * right[0] - left[1] * right[1];
        im += left[0] * right[1] + left[1] * right[0];
      }
      c[2 * j] = re;
      c[2 * j + 1] = im;
    }
}
