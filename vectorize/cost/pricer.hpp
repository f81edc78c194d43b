// What the files that price instructions share. Others use prices.hpp.
#pragma once

#include "vectorize/cost/prices.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace lanewise::vectorize {

inline unsigned bitsOf(const llvm::Value *value) {
  return value->getType()->isPtrOrPtrVectorTy() ? 64 : value->getType()->getScalarSizeInBits();
}

/// The size of the lanes that hold a value. Without mask registers, a mask is as wide as the data
/// that it came from.
unsigned heldBits(const llvm::Value *value);

/// With the spills around it.
inline constexpr double callCycles = 15;

class Pricer {
public:
  Pricer(const llvm::Instruction &instruction, const TargetDescription &target);

  Price run();

private:
  const llvm::Value *operand(unsigned index) const { return instruction_.getOperand(index); }
  bool isVector() const { return like_->getType()->isVectorTy(); }
  bool isFloat() const { return instruction_.getType()->isFPOrFPVectorTy(); }
  bool lacksWideForm() const { return isVector() && bits_ == 64 && !target_.maskRegisters; }
  double registers() const { return isVector() ? registersFor(like_, target_) : 1; }
  /// Charges `count` instructions for each register of `like_`, of which `depth` are in a row. Like
  /// all that follow, it returns the total.
  const Price &use(Work work, double count = 1, double depth = 1);
  /// The same for the simplest instructions, on scalars or on vectors.
  const Price &simple(double count = 1, double depth = 1) {
    return use(isVector() || isFloat() ? Work::VectorAdd : Work::Add, count, depth);
  }
  const Price &stall(double cycles, double latency);
  const Price &scalarize(double cyclesEach);

  // prices.cpp
  const Price &priceScalar();
  const Price &priceVector();
  const Price &priceShift(unsigned amount, double count = 1);
  const Price &priceMultiply();
  const Price &priceBitCast();
  const Price &priceResize();
  const Price &priceCast();
  /// Charges the conversions of an operation on 16-bit floats. False if it still needs its own
  /// price.
  bool priceHalves();

  // call_prices.cpp
  const Price &priceCall();
  const Price &priceFloatIntrinsic(llvm::Intrinsic::ID code);
  const Price &priceIntegerIntrinsic(llvm::Intrinsic::ID code);
  const Price &priceTargetIntrinsic(llvm::Intrinsic::ID code);
  /// The back end calls the library, if need be for each lane.
  const Price &priceLibraryCall();

  // data_prices.cpp
  /// False if it is no access.
  bool priceAccess();
  void priceMasked(const llvm::Value *mask, bool stores);
  void priceElement(const llvm::Value *vector, const llvm::Value *index, bool isInMemory);
  void priceShuffle();
  void pricePadding();
  /// Charges the total that `priceOfMove` gives.
  const Price &move(double shuffles);

  const llvm::Instruction &instruction_;
  const TargetDescription &target_;
  /// The value whose registers count.
  const llvm::Value *like_;
  unsigned bits_;
  Price price_;
};

} // namespace lanewise::vectorize
