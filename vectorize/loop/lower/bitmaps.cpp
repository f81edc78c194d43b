// Bitmaps and masks are the same bits.
//
//     words[i / 64] >> (i % 64) & 1        the mask is loaded as an integer
//     word |= (x[i] > 0) << i              the mask is shifted into a scalar
//     word = word << 1 | (x[i] > 0)        likewise, with its lanes reversed

#include "vectorize/loop/lower/bit_index.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/ranges.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class BitTests {
public:
  BitTests(Step &step, BitIndex &index) : step_(step), build_(step.build), index_(index) {}

  void findIn(Recipe *word) {
    for (Recipe *user : word->users()) {
      if (user->isExtension()) {
        findIn(user);
      } else if ((user->is(Op::LShr) || user->is(Op::AShr)) && index_.isNumber(user->operand(1))) {
        defineLowBit(user);
      } else if (user->is(Op::And)) {
        if (index_.isBit(user->operand(user->operand(0) == word ? 1 : 0)))
          defineZeroTests(user);
      }
    }
  }

private:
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
    Recipe *bits =
        index_.inLaneOrder(build_.load(build_.intType(width), index_.byteOf(part * width)));
    step_.note("bitmap as mask", bits);
    if (!index_.startsAtMultipleOf(8)) {
      Recipe *shift = build_.resize(build_.binary(Op::And, index_.first(), 7), width);
      Recipe *last =
          index_.inLaneOrder(build_.load(build_.intType(8), index_.byteOf((part + 1) * width - 1)));
      bits = build_.intrinsic(Intrinsic::fshr, {build_.resize(last, width), bits, shift});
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
  BitIndex &index_;
  Recipes masks_;
};

/// For a value that is zero or one.
Recipe *flagsOf(Step &step, Recipe *flag, unsigned part) {
  Builder &build = step.build;
  flag = unextended(flag);
  if (flag->bits() == 1)
    return step.vector(flag, part);
  // The sign is what a mask is made of.
  const bool isSign = flag->is(Op::LShr) && flag->operand(1)->integer() &&
                      *flag->operand(1)->integer() == flag->bits() - 1;
  Recipe *signs = isSign ? step.vector(flag->operand(0), part)
                         : build.binary(Op::Shl, step.vector(flag, part), flag->bits() - 1);
  return build.compare(CmpInst::ICMP_SLT, signs, build.zero(signs->type()));
}

bool shiftBitsIn(Step &step, Recipe *scan) {
  const APInt *factor = scan->operand(2)->integer();
  if (!factor || *factor != 2 || step.isMasked || scan->bits() > 64 ||
      !Ranges().fits(scan->operand(1), 1, /*isSigned=*/false))
    return false;
  Builder &build = step.build;
  Recipe *phi = step.carry(step.initial(scan));
  Recipe *word = phi;
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *bits = build.maskBits(build.reversed(flagsOf(step, scan->operand(1), part)));
    word = step.width < scan->bits() ? build.binary(Op::Shl, word, step.width)
                                     : build.zero(scan->type());
    word = build.binary(Op::Or, build.resize(bits, scan->bits()), word);
  }
  phi->addOperand(word);
  step.note("mask as bitmap", phi);
  step.finishWith(scan, [&step, phi] { return step.after(phi); });
  return true;
}

} // namespace

void lowerBitTests(Step &step, Recipe *load) {
  if (auto index = load->mask() ? std::nullopt : BitIndex::of(step, load))
    BitTests(step, *index).findIn(load);
}

bool lowerBitPacking(Step &step, Recipe *scan) {
  if (scan->combiner() == Combiner::Affine)
    return shiftBitsIn(step, scan);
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
      !unresized(shift->operand(1))->countsUp())
    return false;
  Recipe *bit = shift->operand(0);
  if (!bit->isOne() && (flag || !Ranges().fits(bit, 1, /*isSigned=*/false)))
    return false;
  if (!bit->isOne())
    flag = bit;

  // The source's shift is defined only below its size, so an active lane's counter has not wrapped.
  Builder &build = step.build;
  Recipe *phi = step.carry(step.initial(scan));
  Recipe *word = phi;
  for (unsigned part = 0; part < step.parts; ++part) {
    Recipe *mask =
        build.both(step.active(part, scan->mask()), flag ? flagsOf(step, flag, part) : nullptr);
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
