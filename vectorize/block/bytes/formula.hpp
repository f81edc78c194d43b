// Vector code as operations and byte maps. Every shuffle, cast, and shift or mask by whole bytes is
// gone: an operand says only where each of its bytes comes from.
#pragma once

#include "vectorize/target/cross_lanes.hpp"

#include <llvm/IR/Value.h>

#include <deque>
#include <optional>
#include <vector>

namespace lanewise::vectorize::bytes {

/// A byte of a source, a constant, or one that may hold anything.
struct Byte {
  static Byte constant(int value) { return {-2, value}; }
  static Byte zero() { return constant(0); }

  bool isAny() const { return source == -1; }
  bool isConstant() const { return source == -2; }
  bool isZero() const { return *this == zero(); }
  bool hasSource() const { return source >= 0; }
  auto operator<=>(const Byte &) const = default;

  int source = -1;
  int index = 0;
};

using ByteMap = std::vector<Byte>;

/// The least and the greatest value of some lanes.
struct Bounds {
  static Bounds of(CrossLane::Lane lane) { return {lane.least(), lane.most()}; }

  bool isWithin(Bounds other) const { return low >= other.low && high <= other.high; }
  bool operator==(const Bounds &) const = default;

  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
};

/// Each lane of the result depends on the same bytes of the operands alone. A mask is a lane of all
/// ones or all zeros.
struct Operation {
  enum class Kind : std::uint8_t {
    /// `code` is an opcode, an intrinsic, a predicate or a row of the table.
    Binary,
    Intrinsic,
    Compare,
    Cross,
    Select,
    /// Multiplies the low halves of 64-bit lanes. `code` says whether they are signed.
    HalfProduct,
    /// Extends the sign of the lowest `code` bytes.
    Extend,
    /// Keeps the lanes within `limits`. `code` says whether they are signed.
    Clamp,
  };

  static Operation of(const CrossLane &row) {
    return {Kind::Cross, static_cast<unsigned>(&row - crossLaneTable().data()),
            static_cast<int>(row.result.bits / 8)};
  }
  /// It has only those limits that values within `known` can pass.
  static Operation clamp(int laneBytes, bool isSigned, Bounds limits, Bounds known) {
    return {Kind::Clamp,
            isSigned,
            laneBytes,
            nullptr,
            {limits.low > known.low ? limits.low : INT64_MIN,
             limits.high < known.high ? limits.high : INT64_MAX}};
  }
  const CrossLane &row() const { return crossLaneTable()[code]; }
  bool operator==(const Operation &) const = default;

  Kind kind = Kind::Binary;
  unsigned code = 0;
  int laneBytes = 1;
  /// For a shift or a division of all lanes alike: a scalar, in place of the second operand.
  llvm::Value *amount = nullptr;
  Bounds limits;
};

struct Source {
  enum class Kind : std::uint8_t {
    /// A vector that stays as it is.
    Vector,
    /// A scalar. Its bytes serve any number of lanes.
    Scalar,
    /// Bytes that the block loads with no store between, and that may be loaded in any other way.
    Memory,
    Computed,
  };

  Kind kind;
  int size = 0;
  /// For memory: the first of the loads, which reads from byte `offset` on.
  llvm::Value *value = nullptr;
  int offset = 0;
  Operation operation;
  llvm::SmallVector<ByteMap, 2> operands;
  /// Of the lanes as signed numbers.
  Bounds bounds;
};

struct Formula {
  llvm::LLVMContext *context = nullptr;
  std::deque<Source> sources;
  /// One for each value that other code uses.
  std::vector<ByteMap> results;
};

} // namespace lanewise::vectorize::bytes
