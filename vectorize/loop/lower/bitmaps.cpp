// Bitmaps and masks are the same bits.
//
//     words[i / 64] >> (i % 64) & 1        the mask is loaded as an integer
//     word |= (x[i] > 0) << i              the mask is shifted into a scalar
//
// On a little-endian CPU, bit i of an array of words is bit i of its bytes, whatever the word size.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Recipe *unresized(Recipe *value) {
  while (value->isExtension() || (value->is(Op::Trunc) && value->bits() >= 8))
    value = value->operand(0);
  return value;
}

bool countsUp(const Recipe *value) {
  return value->is(Op::Induction) && value->operand(1)->isOne();
}

/// The start of an induction, in its low eight bits.
const SCEV *lowStart(ScalarEvolution &evolution, const Recipe *induction) {
  const Recipe *start = induction->operand(0);
  while (start->is(Op::Trunc))
    start = start->operand(0);
  if (!start->is(Op::LiveIn))
    return nullptr;
  return evolution.getTruncateOrNoop(start->value ? evolution.getSCEV(start->value)
                                                  : start->expression,
                                     Type::getInt8Ty(evolution.getContext()));
}

class BitTests {
public:
  BitTests(Step &step, Recipe *load, Recipe *position)
      : step_(step), build_(step.build), load_(load), position_(position) {}

  void findIn(Recipe *word) {
    for (Recipe *user : word->users()) {
      if (user->isExtension()) {
        findIn(user);
      } else if ((user->is(Op::LShr) || user->is(Op::AShr)) && isBitNumber(user->operand(1))) {
        defineLowBit(user);
      } else if (user->is(Op::And)) {
        Recipe *bit = unresized(user->operand(user->operand(0) == word ? 1 : 0));
        if (bit->is(Op::Shl) && bit->operand(0)->isOne() && isBitNumber(bit->operand(1)))
          defineZeroTests(user);
      }
    }
  }

private:
  bool isBitNumber(Recipe *amount) const {
    amount = unresized(amount);
    ScalarEvolution &evolution = step_.source.analyses.evolution;
    return periodOf(step_.source, amount) == load_->bits() && lowStart(evolution, position_) &&
           lowStart(evolution, amount->operand(0)) == lowStart(evolution, position_);
  }

  void defineLowBit(Recipe *shifted) {
    for (Recipe *user : shifted->users()) {
      if (user->is(Op::Trunc) && user->bits() == 1) {
        step_.define(user, masks());
      } else if (user->isExtension() || user->is(Op::Trunc)) {
        defineLowBit(user);
      } else if (user->is(Op::And) && user->operand(1)->isOne()) {
        step_.define(user, step_.eachPart([&](unsigned part) {
          return build_.resize(masks()[part], user->bits());
        }));
        defineZeroTests(user);
      }
    }
  }

  void defineZeroTests(Recipe *bit) {
    for (Recipe *user : bit->users()) {
      if (user->isExtension())
        defineZeroTests(user);
      if (!user->is(Op::Compare) || !ICmpInst::isEquality(user->predicate()) ||
          !user->operand(1)->isZero())
        continue;
      step_.define(user, step_.eachPart([&](unsigned part) {
        return user->predicate() == CmpInst::ICMP_NE ? masks()[part] : build_.invert(masks()[part]);
      }));
    }
  }

  const Recipes &masks() {
    if (masks_.empty())
      masks_ = step_.eachPart([&](unsigned part) { return loadMask(part); });
    return masks_;
  }

  /// Reads just the bytes that hold the part's bits.
  Recipe *loadMask(unsigned part) {
    const unsigned width = step_.width;
    const Address address = Address::of(load_->operand(0));
    Recipe *base = step_.addressIn(address, 0, address.varyingTerm());
    Recipe *first = build_.resize(step_.lane(position_, 0), 64);
    const auto byteOf = [&](unsigned lane) {
      Recipe *byte = build_.binary(Op::LShr, build_.add(first, lane % 8), 3);
      return build_.offset(build_.offset(base, byte), build_.index(lane / 8));
    };
    Recipe *bits = build_.load(build_.intType(width), byteOf(part * width));
    step_.note("bitmap as mask", bits);
    const APInt *start = position_->operand(0)->integer();
    if (!start || start->countr_zero() < 3 || !step_.source.streams.empty()) {
      Recipe *shift = build_.resize(build_.binary(Op::And, first, 7), width);
      Recipe *last =
          build_.resize(build_.load(build_.intType(8), byteOf((part + 1) * width - 1)), width);
      bits = build_.intrinsic(Intrinsic::fshr, {last, bits, shift});
    }
    if (step_.target.maskRegisters)
      return build_.bitCast(bits, build_.vectorType(1, width));
    // Each lane looks at its own bit in a copy of the byte or word that holds it.
    const unsigned laneBits = std::clamp(step_.target.vectorBits / width, 8U, 32U);
    const unsigned words = std::max(1U, width / laneBits);
    Recipe *copies = build_.shuffle(
        build_.bitCast(build_.resize(bits, words * laneBits), build_.vectorType(laneBits, words)),
        nullptr, width, [&](int lane) { return lane / laneBits; });
    Recipe *own = build_.integers(laneBits, width,
                                  [&](int lane) { return std::int64_t{1} << (lane % laneBits); });
    return build_.compare(CmpInst::ICMP_EQ, build_.binary(Op::And, copies, own), own);
  }

  Step &step_;
  Builder &build_;
  Recipe *load_;
  Recipe *position_;
  Recipes masks_;
};

} // namespace

void lowerBitTests(Step &step, Recipe *load) {
  const Address address = Address::of(load->operand(0));
  const Address::Term *term = address.varyingTerm();
  if (!term || step.isMasked || step.width < 8 || load->mask() ||
      load->parent() != step.source.body || term->scale != load->bits() / 8 ||
      !load->type()->isIntegerTy())
    return;
  Recipe *word = term->index->is(Op::ZExt) ? term->index->operand(0) : term->index;
  // A shift of a wider counter, cut back to what the source's 32-bit one could hold.
  if (word->is(Op::And) && word->operand(1)->integer() && word->operand(1)->integer()->isMask() &&
      word->operand(0)->is(Op::LShr) && step.source.iterations) {
    const Recipe *counter = word->operand(0)->operand(0);
    const APInt most = step.source.analyses.evolution.getUnsignedRangeMax(step.source.iterations);
    if (countsUp(counter) && counter->operand(0)->isZero() &&
        most.lshr(Log2_32(load->bits())).ule(word->operand(1)->integer()->getZExtValue()))
      word = word->operand(0);
  }
  if (word->is(Op::LShr) && word->operand(1)->integer() &&
      *word->operand(1)->integer() == Log2_32(load->bits()) && countsUp(word->operand(0)) &&
      (word->bits() == 64 || word->operand(0)->operand(0)->isZero()))
    BitTests(step, load, word->operand(0)).findIn(load);
}

bool lowerBitPacking(Step &step, Recipe *scan) {
  if (!is_contained({Combiner::Or, Combiner::Xor, Combiner::Add}, scan->combiner()) ||
      !isPowerOf2_32(scan->bits()))
    return false;
  Recipe *term = scan->operand(1);
  Recipe *flag = nullptr;
  if (term->is(Op::Select) && term->operand(2)->isZero()) {
    flag = term->operand(0);
    term = term->operand(1);
  }
  Recipe *shift = term->is(Op::Trunc) || term->is(Op::ZExt) ? term->operand(0) : term;
  if (!shift->is(Op::Shl) || shift->bits() > 64 || !isPowerOf2_32(shift->bits()) ||
      !countsUp(unresized(shift->operand(1))))
    return false;
  Recipe *bit = shift->operand(0);
  if (!bit->isOne() && (flag || !bit->is(Op::ZExt) || bit->operand(0)->bits() != 1))
    return false;
  if (!bit->isOne())
    flag = bit->operand(0);

  // The source's shift is defined only below its size, so an active lane's counter has not wrapped.
  Builder &build = step.build;
  Recipe *phi = step.carry(step.initial(scan));
  Recipe *word = phi;
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *mask =
        build.both(step.active(part, scan->mask()), flag ? step.vector(flag, part) : nullptr);
    Recipe *bits = mask ? build.maskBits(mask) : build.integer(build.intType(step.width), -1);
    Recipe *amount = build.resize(step.lane(unresized(shift->operand(1)), part * step.width), 64,
                                  /*isSigned=*/true);
    // Lane zero may be inactive and still short of bit zero.
    Recipe *moved =
        build.intrinsic(Intrinsic::fshl, {build.resize(bits, 64), build.resize(bits, 64), amount});
    word = combine(build, scan->combiner(), word,
                   build.resize(build.resize(moved, shift->bits()), scan->bits()));
  }
  phi->addOperand(word);
  step.note("mask as bitmap", phi);
  step.finishWith(scan, [&step, phi] { return step.after(phi); });
  return true;
}

} // namespace lanewise::vectorize
