// Truncates a float to a signed integer and converts that back as unsigned. The pair was lowered as
// if both were signed (llvm-project#217355).
// args: n=300; x[n]=rand(-1000.,1000.); out[n]
#include <stddef.h>
#include <stdint.h>

void signed_then_unsigned_float(size_t n, const float *restrict x, float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (float)(uint32_t)(int32_t)x[i];
}
