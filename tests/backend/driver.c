// Calls each kernel that is linked in, and GCC's code for it, on the same arrays. Prints a line for
// each that differs. Every array ends at a page that cannot be read.
#include "driver.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { pageBytes = 4096, arrayBytes = 2 * pageBytes, margin = 64, poolBytes = 4 * pageBytes };

extern const struct Description __start_kernels[], __stop_kernels[];

/// In jit.c.
__attribute__((weak)) void *compiled(const char *name);

static _Alignas(pageBytes) u8 arrays[mostArrays][arrayBytes + pageBytes];
static u8 wanted[mostArrays][arrayBytes];
/// Numbers to copy from, by whether they are floats and by their size. To make new ones for each
/// call would take most of the time under an emulator.
static u8 pools[2][9][poolBytes + arrayBytes];

static u64 state;

static u64 randomBits(void) {
  u64 bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return bits ^ bits >> 32;
}

/// Half of them are at or next to a power of two, or are small.
static u64 randomInteger(unsigned bits) {
  const u64 choice = randomBits();
  const unsigned power = choice & 1 ? (8 << (choice >> 8) % 4) - (choice >> 12) % 2 : choice >> 16;
  const u64 edge = (1ull << power % bits) + (choice >> 24) % 3 - 1;
  const u64 kinds[] = {edge, -edge, 0, (choice >> 32) % 9 - 4, (i16)(choice >> 32)};
  return choice >> 56 < 160 ? kinds[(choice >> 56) / 32] : randomBits();
}

static double randomFloat(void) {
  static const double special[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-40, 1e-310, 1e30, 1e300};
  const u64 choice = randomBits();
  if (choice % 4 == 0)
    return special[choice / 4 % (sizeof special / sizeof *special)];
  return (i64)randomInteger(8 << (choice >> 8) % 4) + (choice >> 16) % 4 * 0.25;
}

static void fillPools(void) {
  for (unsigned size = 1; size <= 8; size *= 2)
    for (unsigned at = 0; at < sizeof pools[0][0]; at += size) {
      const u64 integer = randomInteger(8 * size);
      for (unsigned byte = 0; byte < size; ++byte)
        pools[0][size][at + byte] = integer >> 8 * byte;
      if (size == 4)
        memcpy(&pools[1][4][at], &(float){randomFloat()}, 4);
      if (size == 8)
        memcpy(&pools[1][8][at], &(double){randomFloat()}, 8);
    }
}

static void call(const struct Description *kernel, void *code, size_t steps, u64 seed) {
  u8 *a[mostArrays] = {0};
  state = seed;
  for (int index = 0; index < mostArrays && kernel->arrays[index].bytes; ++index) {
    const struct Layout *layout = &kernel->arrays[index];
    const size_t bytes = steps * layout->bytes;
    const size_t start = randomBits() % poolBytes / 8 * 8 + (-bytes & (layout->laneBytes - 1));
    a[index] = arrays[index] + arrayBytes - bytes;
    memcpy(a[index] - margin, pools[layout->isFloat][layout->laneBytes] + start, margin + bytes);
  }
#define EIGHT(k) a[k], a[k + 1], a[k + 2], a[k + 3], a[k + 4], a[k + 5], a[k + 6], a[k + 7]
  ((void (*)(size_t, u64, ...))code)(steps, randomBits(), EIGHT(0), EIGHT(8), EIGHT(16));
}

static int isNan(const struct Layout *layout, const u8 *lane) {
  return layout->isFloat && (layout->laneBytes == 4 ? isnan(*(f32 *)lane) : isnan(*(f64 *)lane));
}

static int agrees(const struct Description *kernel, void *subject, size_t steps, u64 seed) {
  for (int isSubject = 0; isSubject < 2; ++isSubject) {
    call(kernel, isSubject ? subject : kernel->reference, steps, seed);
    for (int index = 0; index < mostArrays; ++index) {
      const struct Layout *layout = &kernel->arrays[index];
      const size_t bytes = margin + steps * layout->bytes;
      const u8 *got = arrays[index] + arrayBytes - bytes;
      if (!isSubject && layout->isWritten)
        memcpy(wanted[index], got, bytes);
      if (!isSubject || !layout->isWritten || !memcmp(wanted[index], got, bytes))
        continue;
      for (size_t at = 0; at < bytes; ++at) {
        const size_t lane = at - at % layout->laneBytes;
        if (wanted[index][at] == got[at] ||
            (isNan(layout, wanted[index] + lane) && isNan(layout, got + lane)))
          continue;
        printf("%s with n=%zu, byte %td of a%d is %#x, not %#x\n", kernel->name, steps,
               (ptrdiff_t)at - margin, index, got[at], wanted[index][at]);
        return 0;
      }
    }
  }
  return 1;
}

int main(void) {
  // Two steps of the widest loop and a partial one, and two lengths that are mostly tail.
  static const size_t lengths[] = {147, 25, 7};
  fillPools();
  for (int index = 0; index < mostArrays; ++index)
    mprotect(arrays[index] + arrayBytes, pageBytes, PROT_NONE);
  for (const struct Description *kernel = __start_kernels; kernel < __stop_kernels; ++kernel) {
    void *subject = kernel->subject ? kernel->subject : compiled(kernel->name);
    const size_t rounds = kernel->steps ? MIN(MAX(96 / kernel->steps, 3), 12) : 3;
    for (size_t round = 0; round < rounds; ++round)
      if (!agrees(kernel, subject, kernel->steps ? kernel->steps : lengths[round], round))
        break;
  }
  return 0;
}
