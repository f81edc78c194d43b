// Records whose fields differ in type and size.
// args: n=1100; bytes[12*n]=rand(0,63); out[n]
// expect: interleave group
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct Order {
  float price;
  int32_t count;
  uint16_t tax;
  uint8_t flags, spare;
};

void mixed_fields(size_t n, const uint8_t *restrict bytes, float *restrict out) {
  for (size_t i = 0; i < n; i++) {
    struct Order order;
    memcpy(&order, bytes + i * sizeof order, sizeof order);
    out[i] = order.price * order.count + order.tax;
  }
}
