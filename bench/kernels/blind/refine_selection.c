// Keeps those of the selected rows whose date lies in a range.
// args: n=1024; selected[n]=2*i+rand(0,1); dates[2*n]=rand(18000,20000); low=18500; high=19500
// args: kept[n]
// overlap: never
// gets: znver4 x86-64-v3: scalar
#include <stddef.h>
#include <stdint.h>

size_t refine_selection(const int32_t *dates, const uint32_t *selected, size_t n, int32_t low,
                        int32_t high, uint32_t *kept) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++) {
    uint32_t row = selected[i];
    kept[count] = row;
    count += dates[row] >= low && dates[row] < high;
  }
  return count;
}
