#include "vectorize/normalize/index_ranges.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned wideBits = 128;
/// With these, a sum of counts times steps is far from the limits of the wide type.
constexpr unsigned maxIndexBits = 64;
constexpr unsigned maxCountBits = 48;
constexpr unsigned maxTerms = 64;

bool isIndexType(const Type *type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() <= maxIndexBits;
}

} // namespace

IndexRanges::IndexRanges(const Loop &nest, ScalarEvolution &evolution)
    : nest_(nest), evolution_(evolution), expander_(evolution, "bounds"),
      ir_(nest.getLoopPreheader()->getTerminator()), guard_(ir_.getTrue()) {}

SmallVector<const SCEV *, 2> IndexRanges::sourcesOf(Value *index) const {
  SmallVector<const SCEV *, 2> sources;
  SmallSetVector<const SCEV *, 8> reached;
  reached.insert(evolution_.getSCEV(index));
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto *opaque = dyn_cast<SCEVUnknown>(reached[next]);
    auto *choice = opaque ? dyn_cast<Instruction>(opaque->getValue()) : nullptr;
    if (!isa_and_present<PHINode, SelectInst>(choice) || !nest_.contains(choice))
      sources.push_back(reached[next]);
    else
      for (Value *option : drop_begin(choice->operands(), isa<SelectInst>(choice) ? 1 : 0))
        reached.insert(evolution_.getSCEV(option));
  }
  return sources;
}

bool IndexRanges::isKnown(Value *index) const {
  return isIndexType(index->getType()) && all_of(sourcesOf(index), [&](const SCEV *source) {
           return source->getExpressionSize() <= maxTerms && isKnown(source);
         });
}

bool IndexRanges::isKnown(const SCEV *sum) const {
  if (!isIndexType(sum->getType()))
    return false;
  if (isFixed(sum))
    return true;
  if (const auto *counter = dyn_cast<SCEVAddRecExpr>(sum))
    return counter->isAffine() && nest_.contains(counter->getLoop()) &&
           isKnown(counter->getStart()) && isFixed(counter->getOperand(1)) &&
           repeatsOf(*counter->getLoop());
  return isa<SCEVAddExpr, SCEVIntegralCastExpr>(sum) &&
         all_of(sum->operands(), [&](const SCEV *part) { return isKnown(part); });
}

bool IndexRanges::isFixed(const SCEV *value) const {
  // Each use of an undefined value may differ, so a guard can learn nothing about it.
  const auto isUndefined = [](const SCEV *part) {
    return isa<SCEVUnknown>(part) && isa<UndefValue>(cast<SCEVUnknown>(part)->getValue());
  };
  return !isa<SCEVCouldNotCompute>(value) && isIndexType(value->getType()) &&
         evolution_.isLoopInvariant(value, &nest_) && !SCEVExprContains(value, isUndefined) &&
         expander_.isSafeToExpandAt(value, nest_.getLoopPreheader()->getTerminator());
}

const SCEV *IndexRanges::repeatsOf(const Loop &loop) const {
  const BasicBlock *latch = loop.getLoopLatch();
  if (!latch || !loop.isLoopExiting(latch))
    return nullptr;
  const SCEV *count = evolution_.getExitCount(&loop, latch, ScalarEvolution::SymbolicMaximum);
  return isFixed(count) ? count : nullptr;
}

Value *IndexRanges::widened(const SCEV *fixed, bool isSigned) {
  // A value that the nest never comes to use may be poison.
  Value *value = ir_.CreateFreeze(expander_.expandCodeFor(fixed, nullptr, ir_.GetInsertPoint()));
  return ir_.CreateIntCast(value, ir_.getIntNTy(wideBits), isSigned);
}

IndexRanges::Range IndexRanges::rangeOf(const SCEV *sum) {
  if (isFixed(sum)) {
    Value *value = widened(sum, /*isSigned=*/true);
    return {value, value};
  }
  if (const auto *cast = dyn_cast<SCEVIntegralCastExpr>(sum))
    return fitted(cast->getOperand(), cast->getOperand()->getType()->getIntegerBitWidth());
  Value *zero = ir_.getIntN(wideBits, 0);
  Range total{zero, zero};
  ArrayRef<const SCEV *> terms = sum->operands();
  if (const auto *counter = dyn_cast<SCEVAddRecExpr>(sum)) {
    Value *count = widened(repeatsOf(*counter->getLoop()), /*isSigned=*/false);
    addTest(ir_.CreateICmpULE(count, ir_.getIntN(wideBits, maxUIntN(maxCountBits))));
    Value *travel = ir_.CreateMul(count, widened(counter->getOperand(1), /*isSigned=*/true));
    total = {ir_.CreateBinaryIntrinsic(Intrinsic::smin, travel, zero),
             ir_.CreateBinaryIntrinsic(Intrinsic::smax, travel, zero)};
    terms = terms.take_front();
  }
  for (const SCEV *term : terms) {
    const Range range = rangeOf(term);
    total = {ir_.CreateAdd(total.low, range.low), ir_.CreateAdd(total.high, range.high)};
  }
  return total;
}

IndexRanges::Range IndexRanges::fitted(const SCEV *sum, unsigned bits) {
  const Range range = rangeOf(sum);
  addTest(ir_.CreateIsNotNeg(range.low));
  addTest(ir_.CreateICmpSLE(range.high, ir_.getIntN(wideBits, maxIntN(bits))));
  return range;
}

void IndexRanges::require(Value *index, CmpInst::Predicate predicate, Value *bound) {
  Value *limit = ir_.CreateIntCast(ir_.CreateFreeze(bound), ir_.getIntNTy(wideBits),
                                   CmpInst::isSigned(predicate));
  for (const SCEV *source : sourcesOf(index)) {
    const auto [low, high] = fitted(source, index->getType()->getIntegerBitWidth());
    if (predicate == CmpInst::ICMP_NE)
      addTest(ir_.CreateOr(ir_.CreateICmpSLT(high, limit), ir_.CreateICmpSGT(low, limit)));
    else
      addTest(ir_.CreateICmp(ICmpInst::getSignedPredicate(predicate),
                             ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) ? high : low,
                             limit));
  }
}

} // namespace lanewise::vectorize
