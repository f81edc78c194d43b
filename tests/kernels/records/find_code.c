// Finds the first code of three letters that matches.
// args: n=900; codes[3*n]=rand(65,72)
// expect: early exit
#include <string.h>

long find_code(long n, const char *codes) {
  for (long i = 0; i < n; i++)
    if (!memcmp(codes + 3 * i, "BAD", 3))
      return i;
  return -1;
}
