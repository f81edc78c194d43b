// Each branch updates the same sum in its own way.
// args: n=1100; kind[n]=rand(0,3); amount[n]
// expect: masked load, reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t credit_or_debit(size_t n, const uint8_t *kind, const uint32_t *amount) {
  uint32_t balance = 0;
  for (size_t i = 0; i < n; i++)
    if (kind[i] == 0)
      balance += amount[i];
    else if (kind[i] == 1)
      balance -= amount[i];
    else if (kind[i] == 2)
      balance++;
  return balance;
}
