// How fast each family of CPUs is, as data. docs/costs.md says where the figures come from.
#pragma once

#include <array>
#include <cstdint>

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace lanewise::vectorize {

/// Kinds of instruction. Vectors have 256 bits, and wide ones 512.
enum class Work : std::uint8_t {
  Issue,
  Add,
  Multiply,
  Divide32,
  Divide64,
  Load,
  Store,
  VectorAdd,
  Shift,
  Multiply16,
  Multiply32,
  Blend,
  Shuffle,
  Permute,
  Extend,
  ToScalar,
  FromScalar,
  FloatAdd,
  FloatMultiply,
  MultiplyAdd,
  FloatCompare,
  Convert,
  DivideFloats,
  DivideDoubles,
  RootFloats,
  RootDoubles,
  VectorLoad,
  VectorStore,
  MaskedLoad,
  MaskedStore,
  Gather4,
  Gather8,
  /// A store, and a load of the same bytes or of others that overlap them.
  Reload,
  BlockedReload,
  WideAdd,
  WideDivide,
  WideLoad,
  WideStore,
  Compress,
  Gather16,
  Scatter16,
};

constexpr Work gatherOf(double lanes) {
  if (lanes > 8)
    return Work::Gather16;
  return lanes > 4 ? Work::Gather8 : Work::Gather4;
}

struct Timing {
  /// For each of many that do not wait for each other.
  float cycles = 0;
  float latency = 0;
};

struct CpuModel {
  static const CpuModel &of(const llvm::MCSubtargetInfo &cpu);
  /// The one for code that may run anywhere.
  static const CpuModel &usual();

  const Timing &operator[](Work work) const { return timings[static_cast<unsigned>(work)]; }

  std::array<Timing, static_cast<unsigned>(Work::Scatter16) + 1> timings;
  /// In bytes: the largest cache that a core has to itself, and the one that it shares.
  unsigned ownCache = 0;
  unsigned sharedCache = 0;
};

} // namespace lanewise::vectorize
