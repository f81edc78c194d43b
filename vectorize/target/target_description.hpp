// What the passes know about the CPU. It is read from the target machine that generates the code,
// so the two cannot disagree.
#pragma once

#include "vectorize/target/cpu_model.hpp"

#include <algorithm>
#include <bit>

namespace llvm {
class Function;
class MCSubtargetInfo;
} // namespace llvm

namespace lanewise::vectorize {

struct TargetDescription {
  static TargetDescription of(const llvm::MCSubtargetInfo &cpu);

  /// Lets the back end use the full vector width in `function`, where it would otherwise split
  /// 512-bit operations on CPUs that LLVM prefers to run at 256 bits.
  void allowFullWidth(llvm::Function &function) const;

  /// Whether one instruction loads or stores only the lanes in a mask.
  bool masksMemory(unsigned laneBits) const { return maskRegisters || (avx && laneBits >= 32); }
  /// Whether a masked store is hardly slower than a plain one. AMD's are microcoded without
  /// AVX-512.
  bool masksStoresQuickly(unsigned laneBits) const {
    return maskRegisters || (masksMemory(laneBits) && cyclesOf(Work::MaskedStore) < 4);
  }
  double cyclesOf(Work work) const { return (*model)[work].cycles; }
  /// Whether one instruction packs the lanes in a mask together, or spreads them out.
  bool compresses(unsigned laneBits) const { return laneBits >= 32 ? maskRegisters : byteCompress; }
  /// Whether one instruction permutes lanes across a whole register.
  bool permutes(unsigned laneBits) const {
    if (laneBits >= 32)
      return avx2;
    return laneBits == 16 ? maskRegisters : bytePermute;
  }
  /// Whether one instruction shifts each lane by an amount of its own.
  bool shiftsEachLane(unsigned laneBits) const {
    return neon || (laneBits >= 32 ? avx2 : laneBits == 16 && maskRegisters);
  }
  bool fusesMultiplyAdd() const { return neon || avx2; }
  /// Whether unsigned and 64-bit lanes compare, shift and convert as signed 32-bit ones do.
  bool hasEveryIntegerForm() const { return neon || maskRegisters; }
  /// Whether one instruction sums products of bytes with these signs. Of two unlike ones, the
  /// unsigned is on the left.
  bool dotsBytes(bool leftIsSigned, bool rightIsSigned) const {
    return leftIsSigned == rightIsSigned ? likeDotProduct : rightIsSigned && mixedDotProduct;
  }

  /// The smallest unit in which memory is mapped.
  static constexpr unsigned pageBytes = 4096;
  static constexpr unsigned lineBytes = 64;
  /// Byte shuffles and packs work within blocks of this size.
  static constexpr unsigned blockBits = 128;
  /// A power of two, also for lanes of an odd size, which LLVM widens.
  static unsigned lanesInBlock(unsigned bits) {
    return std::max(blockBits / std::bit_ceil(bits), 1U);
  }

  unsigned vectorBits = blockBits;
  unsigned vectorRegisters = 16;

  /// AArch64. Without it, the CPU is an x86-64.
  bool neon = false;
  bool byteShuffle = false; ///< SSSE3 or NEON
  bool blends = false;      ///< And extends, inserts and rounds: SSE4.1 or NEON
  bool avx = false;
  bool avx2 = false;
  bool maskRegisters = false;   ///< AVX-512 F, BW, DQ and VL
  bool bytePermute = false;     ///< AVX-512 VBMI
  bool byteCompress = false;    ///< AVX-512 VBMI2
  bool mixedDotProduct = false; ///< AVX-512 VNNI, or NEON's I8MM
  bool likeDotProduct = false;  ///< NEON's DotProd
  bool bitCount = false;        ///< AVX-512 VPOPCNTDQ or NEON
  bool convertsHalves = false;  ///< F16C or NEON
  bool computesHalves = false;  ///< AVX-512 FP16, or NEON's FP16

  const CpuModel *model = &CpuModel::usual();
};

} // namespace lanewise::vectorize
