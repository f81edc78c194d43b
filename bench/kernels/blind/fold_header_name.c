// Lowers the case of a header's name, and says whether it has only the characters allowed.
// args: n=19; name[n]=pick(45,rand(65,90),rand(97,122),rand(97,122)); out[n]
// gets: znver4 x86-64-v3: vectorized, last value
#include <stddef.h>

int fold_header_name(const char *name, char *out, size_t n) {
  int good = 1;
  for (size_t i = 0; i < n; i++) {
    char c = name[i];
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
    else if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '-')
      good = 0;
    out[i] = c;
  }
  return good;
}
