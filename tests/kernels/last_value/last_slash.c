// A pointer to the last match.
// args: n=1100; path[n]=47 if rand(0,n)<2 else rand(97,122)
// expect: last value
// chosen: znver4 x86-64-v3
#include <stddef.h>

ptrdiff_t last_slash(const char *path, size_t n) {
  const char *slash = NULL;
  for (const char *p = path; p != path + n; p++)
    if (*p == '/')
      slash = p;
  return slash ? slash - path : -1;
}
