// A sum and a difference that saturate by their signs, and a sum that goes to the wrong limit.
// args: n=300; a[n]=pick(-32768,32767,0,-1,rand(-32768,32767))
// args: b[n]=pick(-32768,32767,0,-1,rand(-32768,32767)); x[n]; y[n]; z[n]
// gets: znver4 x86-64-v3: vectorized, clamp
#include <stdint.h>

void saturate_by_signs(int n, const int16_t *a, const int16_t *b, int16_t *restrict x,
                       int16_t *restrict y, int16_t *restrict z) {
  for (int i = 0; i < n; i++) {
    int16_t p = a[i], q = b[i], sum = p + q, difference = p - q;
    x[i] = (p ^ q) >= 0 && (sum ^ p) < 0 ? p < 0 ? INT16_MIN : INT16_MAX : sum;
    y[i] = ((p ^ q) & (p ^ difference)) < 0 ? (p >> 15) ^ INT16_MAX : difference;
    z[i] = (p ^ q) >= 0 && (sum ^ p) < 0 ? sum < 0 ? INT16_MIN : INT16_MAX : sum;
  }
}
