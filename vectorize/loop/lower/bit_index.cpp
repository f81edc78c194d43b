#include "vectorize/loop/lower/bit_index.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool hasConstant(const Recipe *recipe, Op op, std::uint64_t value) {
  return recipe->is(op) && recipe->operand(1)->integer() && *recipe->operand(1)->integer() == value;
}

} // namespace

Recipe *unresized(Recipe *value) {
  while (value->isExtension() || (value->is(Op::Trunc) && value->bits() >= 8))
    value = value->operand(0);
  return value;
}

std::optional<BitIndex> BitIndex::of(Step &step, const Recipe *access) {
  const Recipe *data = access->data();
  const Address address = Address::of(access->operand(0));
  const Address::Term *term = address.varyingTerm();
  if (!term || step.isMasked || step.width < 8 || access->parent() != step.source.body ||
      std::cmp_not_equal(term->scale, data->bits() / 8) || !data->type()->isIntegerTy())
    return std::nullopt;
  const unsigned shift = Log2_32(data->bits());
  Recipe *word = term->index->is(Op::ZExt) ? term->index->operand(0) : term->index;
  // A shift of a wider counter, cut back to what the source's 32-bit one could hold.
  if (word->is(Op::And) && word->operand(1)->integer() && word->operand(1)->integer()->isMask() &&
      word->operand(0)->is(Op::LShr) && step.source.iterations) {
    const Recipe *counter = word->operand(0)->operand(0);
    const APInt most = step.source.analyses.evolution.getUnsignedRangeMax(step.source.iterations);
    if (counter->countsUp() && counter->operand(0)->isZero() &&
        most.lshr(shift).ule(word->operand(1)->integer()->getZExtValue()))
      word = word->operand(0);
  }
  if (!hasConstant(word, Op::LShr, shift) || !word->operand(0)->countsUp())
    return std::nullopt;
  // A narrower counter must not wrap within a step.
  const APInt *start = word->operand(0)->operand(0)->integer();
  if (word->bits() < 64 &&
      (!start || !start->isZero() || word->bits() < 16 || !step.source.streams.empty()))
    return std::nullopt;
  return BitIndex(step, address, word->operand(0), data->bits());
}

bool BitIndex::follows(const Recipe *counter, bool isInverted) const {
  if (!counter->is(Op::Induction) ||
      !(isInverted ? counter->operand(1)->isAllOnes() : counter->operand(1)->isOne()))
    return false;
  ScalarEvolution &evolution = step_.source.analyses.evolution;
  const SCEV *own = step_.source.expressionOf(position_->operand(0));
  const SCEV *other = step_.source.expressionOf(counter->operand(0));
  if (!own || !other)
    return false;
  Type *byte = step_.build.intType(8);
  own = evolution.getTruncateOrNoop(isInverted ? evolution.getNotSCEV(own) : own, byte);
  const SCEV *distance = evolution.getMinusSCEV(evolution.getTruncateOrNoop(other, byte), own);
  return evolution.getMinTrailingZeros(distance) >= Log2_32(wordBits_);
}

bool BitIndex::settleOrder(bool isHighFirst) {
  if ((isHighFirst && wordBits_ != 8) || isHighFirst_.value_or(isHighFirst) != isHighFirst)
    return false;
  isHighFirst_ = isHighFirst;
  return true;
}

bool BitIndex::isNumber(Recipe *amount, bool isInverted) {
  amount = unresized(amount);
  if (hasConstant(amount, Op::Xor, wordBits_ - 1))
    return isNumber(amount->operand(0), !isInverted);
  if (!hasConstant(amount, Op::And, wordBits_ - 1))
    return false;
  const Recipe *counter = unresized(amount->operand(0));
  return (follows(counter, false) && settleOrder(isInverted)) ||
         (follows(counter, true) && settleOrder(!isInverted));
}

bool BitIndex::isNumber(Recipe *amount) { return isNumber(amount, false); }

bool BitIndex::isBit(Recipe *value) {
  while (value->is(Op::ZExt) || (value->is(Op::Trunc) && value->bits() >= wordBits_))
    value = value->operand(0);
  const APInt *moved =
      value->is(Op::Shl) || value->is(Op::LShr) ? value->operand(0)->integer() : nullptr;
  return moved &&
         moved->isOneBitSet(value->is(Op::Shl) ? 0 : std::min(wordBits_, value->bits()) - 1) &&
         value->bits() >= wordBits_ && isNumber(value->operand(1), value->is(Op::LShr));
}

bool BitIndex::isHole(Recipe *value) {
  if (!value->is(Intrinsic::fshl) || value->bits() != wordBits_ ||
      value->operand(0) != value->operand(1) || !value->operand(0)->integer() ||
      !(~*value->operand(0)->integer()).isOne())
    return false;
  // A rotation takes its amount modulo the size.
  return isNumber(value->operand(2)) ||
         (follows(unresized(value->operand(2)), false) && settleOrder(false));
}

Recipe *BitIndex::first() const { return step_.build.resize(step_.lane(position_, 0), 64); }

bool BitIndex::startsAtMultipleOf(unsigned bits) const {
  const SCEV *start = step_.source.expressionOf(position_->operand(0));
  return start && step_.source.streams.empty() &&
         step_.source.analyses.evolution.getMinTrailingZeros(start) >= Log2_32(bits);
}

Recipe *BitIndex::byteOf(unsigned lane) const {
  Builder &build = step_.build;
  Recipe *base = step_.addressIn(address_, 0, address_.varyingTerm());
  Recipe *byte = build.binary(Op::LShr, build.add(first(), lane % 8), 3);
  return build.offset(build.offset(base, byte), build.index(lane / 8));
}

Recipe *BitIndex::inLaneOrder(Recipe *bytes) const {
  if (isHighFirst_ != true)
    return bytes;
  Recipe *reversed = step_.build.intrinsic(Intrinsic::bitreverse, {bytes});
  return bytes->bits() == 8 ? reversed : step_.build.intrinsic(Intrinsic::bswap, {reversed});
}

} // namespace lanewise::vectorize
