// Calls the named kernels of a library, and prints a hash of each one's results. All NaNs count as
// one. No input depends on the machine's float arithmetic.
//
//     portable_driver LIBRARY NAME...
#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { size = 200 };
typedef void Kernel(long, const float *, const double *, const signed char *, float *, double *);

static uint64_t state;

static uint64_t next(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 32;
}

// Kind 0 is of numbers in (0, 1), 1 of moderate ones, 2 has special ones too, and 3 any bits.
static void fill(int kind, float *single, double *wide) {
  static const double specials[] = {0,  -0.0, 0,        -0.0,      1,   -1,       2,
                                    -3, 0.5,  INFINITY, -INFINITY, NAN, 0x1p-140, 0x1p-1060};
  const uint64_t bits = next();
  *wide = (double)(bits >> 11) * 0x1p-53;
  if (kind > 0)
    *wide = (double)((int64_t)bits >> 11) * 0x1p-49;
  if (kind == 2 && next() % 2)
    *wide = specials[next() % (sizeof specials / sizeof *specials)];
  *single = (float)*wide;
  if (kind == 3) {
    memcpy(single, &bits, sizeof *single);
    memcpy(wide, &bits, sizeof *wide);
    *single = isnan(*single) ? NAN : *single;
    *wide = isnan(*wide) ? NAN : *wide;
  }
}

static uint64_t mixed(uint64_t hash, double value) {
  uint64_t bits = 1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 29;
}

int main(int count, char **words) {
  void *library = dlopen(words[1], RTLD_NOW);
  for (int word = 2; word < count; ++word) {
    Kernel *kernel = library ? (Kernel *)dlsym(library, words[word]) : NULL;
    if (!kernel)
      return fprintf(stderr, "%s\n", dlerror()), 1;
    state = 0;
    for (const char *letter = words[word]; *letter; ++letter)
      state = next() + (unsigned char)*letter;
    uint64_t hash = 0;
    for (int trial = 0; trial < 8; ++trial) {
      float a[size], y[size];
      double b[size], z[size];
      signed char c[size];
      for (int i = 0; i < size; ++i) {
        fill(trial % 4, &a[i], &b[i]);
        fill(1, &y[i], &z[i]);
        c[i] = (signed char)next();
      }
      kernel(trial < 4 ? 99 : (long)(next() % 70), a, b, c, y, z);
      for (int i = 0; i < size; ++i)
        hash = mixed(mixed(hash, y[i]), z[i]);
    }
    printf("%016llx\n", (unsigned long long)hash);
  }
}
