// Reads a region's instructions as a formula.
#pragma once

#include "vectorize/block/bytes/region.hpp"
#include "vectorize/block/lanes/ranges.hpp"

#include <map>

namespace lanewise::vectorize::bytes {

/// Choices that are settled by trying them.
struct Reading {
  /// Whether operations get narrower lanes where the result is the same.
  bool narrows = true;
  /// Whether they do so even below the size of their operands, which may be words of fields.
  bool splitsWords = false;
  /// Whether sums of products are taken several terms at a time.
  bool sums = true;
};

class Reader {
public:
  Reader(const Region &region, Reading reading, ValueRanges &ranges,
         const TargetDescription &target);

  Formula formula;
  /// Which of the choices made a difference.
  Reading met{false, false, false};
  /// Whether it uses the table of instructions that cross lanes.
  bool crosses = false;

private:
  /// What the bytes above a narrow result are.
  enum class Upper : std::uint8_t { Unused, Zeros, Signs };

  // moves.cpp
  /// The lowest bits that are demanded of each lane are right.
  const ByteMap &read(llvm::Value *value);
  ByteMap readLeaf(llvm::Value *value, int laneBytes);
  ByteMap readMask(llvm::Value *mask, int laneBytes);
  std::optional<ByteMap> asMove(llvm::Instruction &instruction);
  std::optional<ByteMap> asBitwiseMove(llvm::Instruction &instruction);
  /// The low bytes of each lane.
  ByteMap lowBytes(llvm::Value *value, int count);
  ByteMap widen(const ByteMap &map, int from, int to, Upper upper);
  ByteMap compute(const Operation &operation, llvm::SmallVector<ByteMap, 2> operands);

  // operations.cpp
  void findDemands();
  unsigned demandOf(const llvm::Value *value) const;
  /// The size that a value's lanes have at no cost.
  int naturalBytes(llvm::Value *value);
  ByteMap readOperation(llvm::Instruction &instruction);
  std::optional<ByteMap> readField(llvm::Instruction &instruction);
  std::optional<ByteMap> readAt(llvm::Instruction &instruction, int size);
  std::optional<ByteMap> readShift(llvm::Instruction &shift, int size);
  std::optional<ByteMap> readClamp(llvm::Instruction &clamp);
  ByteMap readComparison(llvm::ICmpInst &compare);
  /// Nothing unless the low bytes of the value's lanes are enough.
  std::optional<Upper> upperOf(llvm::Value *value, int size);
  /// The value, given its low bytes, which were just computed.
  ByteMap finish(llvm::Value *value, const ByteMap &low, Upper upper);
  /// Whether they all fit with a sign extension, or else without one; nothing if neither.
  std::optional<bool> signOfFit(llvm::ArrayRef<llvm::Value *> values, int size);
  bool isOwn(const llvm::Value *value) const;

  // matcher.cpp
  struct Term;
  struct Sum;
  void expand(Sum &sum, llvm::Value *value, std::int64_t times, unsigned depth);
  std::optional<Term> asProduct(llvm::Value *value, std::int64_t times);
  Bounds boundsOf(const llvm::Value *value);
  ByteMap factorOf(const Term &term, bool isRight, int size);
  static bool orient(Term &term, const CrossLane &row);
  static llvm::SmallVector<Term, 4> takeTerms(Sum &sum, size_t first, const CrossLane &row);
  std::optional<ByteMap> asSumOfProducts(llvm::Instruction &root, int size);
  ByteMap sumUp(const CrossLane &row, llvm::ArrayRef<Term> terms, ByteMap total);

  // roundings.cpp
  std::optional<ByteMap> asSaturatedShift(llvm::Instruction &clamp, llvm::Value *subject,
                                          Bounds limits);
  Sum shortSumOf(llvm::Value *value, unsigned shift);
  std::optional<Term> operandsFor(const CrossLane &row, const Sum &sum, int &excess);
  /// `value` is the subject, shifted right and then kept within `limits`.
  std::optional<ByteMap> asOneLane(llvm::Instruction &value, llvm::Value *subject, unsigned shift,
                                   Bounds limits);

  const Region &region_;
  Reading reading_;
  ValueRanges &ranges_;
  const TargetDescription &target_;
  llvm::DenseMap<const llvm::Value *, unsigned> demands_;
  /// By value, and for a mask by the size of its lanes.
  std::map<std::pair<const llvm::Value *, int>, ByteMap> maps_;
};

/// Every lane has this value.
ByteMap constantLanes(std::int64_t value, int laneBytes, int width);

} // namespace lanewise::vectorize::bytes
