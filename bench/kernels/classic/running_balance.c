// Recurrences: an integer sum carried through memory.
// args: n=4000; income[n]; spent[n]; balance[n+1]
// gets: znver4 x86-64-v3: vectorized, scan
#include <stdint.h>

void running_balance(int n, const int32_t *restrict income, const int32_t *restrict spent,
                     int32_t *restrict balance) {
  for (int i = 0; i < n; i++)
    balance[i + 1] = balance[i] + income[i] - spent[i];
}
