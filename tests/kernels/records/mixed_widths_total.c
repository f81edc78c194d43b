// Totals over records of a word, a half and two bytes, most of them read under a condition.
// args: n=600; least=90; raw[2*n]=rand(0,2**32-1)
// expect: fields in words, page guard
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

struct sale {
  uint32_t amount;
  uint16_t count;
  uint8_t shop, day;
};

uint64_t mixed_widths_total(size_t n, unsigned least, const uint32_t *raw) {
  const struct sale *sales = (const struct sale *)raw;
  uint64_t total = 0;
  for (size_t i = 0; i < n; i++)
    if (sales[i].shop > least && sales[i].day != 3)
      total += (uint64_t)sales[i].amount * sales[i].count;
  return total;
}
