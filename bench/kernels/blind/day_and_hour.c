// Splits timestamps in seconds into the day and the hour of the day.
// args: n=1024; seconds[n]=rand(1500000000,1800000000); zone=3600; days[n]; hours[n]
// overlap: never
// gets: znver4 x86-64-v3: vectorized, division by multiplication
#include <stddef.h>
#include <stdint.h>

void day_and_hour(const int64_t *seconds, size_t n, int zone, int32_t *days, uint8_t *hours) {
  for (size_t i = 0; i < n; i++) {
    int64_t local = seconds[i] + zone;
    days[i] = local / 86400;
    hours[i] = local % 86400 / 3600;
  }
}
