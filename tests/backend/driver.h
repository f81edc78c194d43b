// What the generator's kernels use. Clang's front end reads them as the subject, and GCC as the
// reference.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef __int128 i128;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define VECTOR(type, lanes) __typeof__(type __attribute__((vector_size(sizeof(type) * (lanes)))))

enum { mostArrays = 24 };

struct Layout {
  /// For each step of the kernel; and for each number.
  unsigned bytes, laneBytes;
  unsigned isFloat, isWritten;
};

/// The driver finds these in a section of their own.
struct Description {
  const char *name;
  /// The subject is null if it is left to the JIT.
  void *reference, *subject;
  /// Zero if the kernel takes any number.
  size_t steps;
  struct Layout arrays[mostArrays];
};

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#define PRAGMA(text) _Pragma(#text)
#define LOOP(width, interleave, masked)                                                            \
  PRAGMA(clang loop vectorize_width(width) interleave_count(interleave)                            \
             vectorize_predicate(masked) unroll(disable))
#define UNROLLED PRAGMA(clang loop unroll(full))
#define ROLLED PRAGMA(clang loop unroll(disable))
#define BITS(count, x) ((unsigned _BitInt(count))(x))
#define SIGNED_BITS(count, x) ((_BitInt(count))(x))
#define NAME(kernel) kernel
#define DESCRIBE(kernel, ...)
#else
#define LOOP(width, interleave, masked)
#define UNROLLED
#define ROLLED
#define BITS(count, x) ((u64)(x) & ((1ull << (count)) - 1))
#define SIGNED_BITS(count, x) ((i64)((u64)(x) << (64 - (count))) >> (64 - (count)))
#define NAME(kernel) kernel##Reference
#define DESCRIBE(kernel, steps, ...)                                                               \
  __attribute__((weak)) void kernel(void);                                                         \
  __attribute__((used, aligned(8),                                                                 \
                 section("kernels"))) static const struct Description kernel##Description = {      \
      #kernel, NAME(kernel), kernel, steps, {__VA_ARGS__}};
#endif
