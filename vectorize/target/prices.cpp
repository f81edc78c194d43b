#include "vectorize/target/prices.hpp"
#include "vectorize/target/float_risks.hpp"

#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The size of the lanes that hold a value. Without mask registers, a mask is as wide as the data
/// that it came from.
unsigned heldBits(const Recipe *value) {
  constexpr unsigned maxDepth = 8;
  for (unsigned depth = 0; depth < maxDepth && value->bits() == 1 && !value->operands().empty();
       ++depth)
    value = value->operands().front();
  return std::max(8U, value->bits());
}

class Pricer {
public:
  Pricer(const Recipe &recipe, const TargetDescription &target)
      : recipe_(recipe), target_(target) {}

  Price run() {
    const auto isVector = [](const Recipe *value) { return value->type()->isVectorTy(); };
    if (recipe_.kind() == OpKind::Structure || recipe_.kind() == OpKind::Cycle)
      return priceStructure();
    if (recipe_.is(Intrinsic::arithmetic_fence))
      return {};
    if (recipe_.kind() == OpKind::Memory)
      return priceMemory();
    if (recipe_.is(Op::Call))
      return priceCall();
    if (!isVector(&recipe_) && none_of(recipe_.operands(), isVector))
      return priceScalar();
    if (recipe_.kind() == OpKind::Permute)
      return pricePermute();
    if (recipe_.kind() == OpKind::Cast)
      return priceCast();
    if (recipe_.bits() > 64 || recipe_.type()->getScalarType()->isHalfTy())
      return scalarized(2);
    return recipe_.is(Op::Intrinsic) ? priceIntrinsic() : priceArithmetic();
  }

private:
  unsigned registers(const Recipe *value) const { return registersFor(*value, target_); }
  /// A 512-bit operation holds its pipe twice as long, or has half as many pipes.
  double slots(const Recipe *value) const {
    const bool isMask = value->bits() == 1 && target_.maskRegisters;
    return registers(value) *
           (!isMask && target_.vectorBits == 512 && value->width() * value->bits() > 256 ? 2 : 1);
  }

  /// Instructions for each register of `like`, on any pipe and on the special ones.
  Price each(const Recipe *like, double any, double shuffles, double multiplies,
             double latency) const {
    return {{.instructions = (any + shuffles + multiplies) * registers(like),
             .vector = any * slots(like),
             .shuffle = shuffles * slots(like),
             .multiply = multiplies * slots(like)},
            latency};
  }
  Price simple(double count = 1, double latency = 1) const {
    return each(&recipe_, count, 0, 0, latency);
  }

  Price scalarized(double cyclesEach) const {
    const double lanes = recipe_.width();
    return {{.instructions = 4 * lanes, .shuffle = 2 * lanes, .stall = cyclesEach * lanes}, 10};
  }

  Price priceStructure() const {
    if (recipe_.is(Op::If) || recipe_.is(Op::Break))
      return {{.instructions = recipe_.operand(0)->constant() ? 0.0 : 1.0}};
    return {};
  }

  Price priceCall() const {
    // A call also costs the spills around it.
    const bool isVector = recipe_.type()->isVectorTy();
    return {{.instructions = 8, .stall = isVector ? 10 + 5 * slots(&recipe_) : 15}, 40};
  }

  Price priceScalar() const {
    const bool isFloat = recipe_.type()->isFloatingPointTy();
    if (recipe_.isDivision() && !recipe_.operand(1)->constant())
      return {{.instructions = 3, .divide = recipe_.bits() > 32 ? 8.0 : 6.0}, 12};
    if (recipe_.isDivision()) {
      // A product of 128 bits takes two operations and fixed registers.
      const APInt *divisor = recipe_.operand(1)->integer();
      const double count = recipe_.bits() > 32 && divisor && !divisor->isPowerOf2() ? 7.5 : 4;
      return {{.instructions = count, .scalar = count}, 6};
    }
    if (recipe_.is(Op::FDiv) || recipe_.is(Intrinsic::sqrt))
      return {{.instructions = 1, .divide = divideCycles()}, 13};
    if (recipe_.is(Op::FRem))
      return priceCall();
    if (recipe_.is(Op::FMul) || recipe_.isMultiplyAdd())
      return {{.instructions = 1, .multiply = 1}, 4};
    if (isFloat || (!recipe_.operands().empty() && recipe_.operand(0)->type()->isFloatingPointTy()))
      return {{.instructions = 1, .vector = 2},
              recipe_.is(Op::Select) || recipe_.is(Op::Compare) ? 1.5 : 3};
    // These fold into an address or a load, or are no instruction at all.
    if (recipe_.kind() == OpKind::Cast ||
        is_contained({Op::Offset, Op::Freeze, Op::Constants}, recipe_.op()))
      return {{.instructions = 0.25}};
    if (recipe_.is(Intrinsic::bitreverse))
      return {{.instructions = 15, .scalar = 15}, 10};
    if (recipe_.is(Op::Mul))
      return {{.instructions = 1, .scalar = 2}, recipe_.operand(1)->constant() ? 2.0 : 3.0};
    const double count = recipe_.is(Op::Intrinsic) && recipe_.operands().size() > 1 ? 2 : 1;
    return {{.instructions = count, .scalar = count}, count};
  }

  double divideCycles() const {
    const double division = recipe_.bits() == 64 ? 5 : 3;
    return recipe_.is(Op::FDiv) ? division : 1.7 * division;
  }

  Price priceMemory() const {
    if (is_contained({Op::Copy, Op::FloatState, Op::SetFloatState}, recipe_.op()))
      return {{.stall = 15}};
    if (!recipe_.is(Op::Load) && !recipe_.is(Op::Store))
      return {};
    const bool isLoad = recipe_.is(Op::Load);
    const Recipe *value = isLoad ? &recipe_ : recipe_.operand(1);
    const double lanes = value->width();
    if (!value->type()->isVectorTy())
      return isLoad ? Price{{.instructions = 1, .load = 0.4}, 5}
                    : Price{{.instructions = 1, .store = 0.6}};
    if (recipe_.operand(0)->type()->isVectorTy()) {
      if (isLoad && target_.slowGather)
        return {{.instructions = 2, .stall = 30.0 * registers(value)}, 40};
      const double microcode = isLoad ? 1.8 : 3.5;
      const double perLane = (isLoad ? 0.6 : 1.2) * (target_.microcodedMemory ? microcode : 1);
      return {{.instructions = 2, .stall = 2 + perLane * lanes}, 25};
    }
    const double count = registers(value);
    const double blends = recipe_.mask() ? count : 0;
    if (isLoad)
      return {{.instructions = count, .vector = blends, .load = 0.5 * slots(value)}, 8};
    const bool isMicrocoded = recipe_.mask() && !target_.maskRegisters && target_.microcodedMemory;
    return {{.instructions = count,
             .vector = blends,
             .store = slots(value),
             .stall = isMicrocoded ? 1.8 * lanes : 0}};
  }

  /// The instructions that build one register of a shuffle's result from lanes `first` on.
  double shufflesFor(unsigned first, unsigned lanes, unsigned bits) const {
    const unsigned perRegister = std::min(recipe_.operand(0)->width(), target_.vectorBits / bits);
    const unsigned perBlock = std::max(1U, TargetDescription::blockBits / bits);
    SmallSet<unsigned, 8> sources;
    bool moves = false;
    bool crossesBlocks = false;
    for (auto [lane, source] : enumerate(recipe_.details.lanes.slice(first, lanes))) {
      if (source < 0 || recipe_.operand(source / recipe_.operand(0)->width())->constant())
        continue;
      sources.insert(source / perRegister);
      moves |= source % perRegister != lane;
      crossesBlocks |= source % perRegister / perBlock != lane / perBlock;
    }
    if (!moves || sources.empty())
      return sources.size() > 1 ? 0.5 : 0;
    if (target_.neon) // tbl takes a step for each two of its registers.
      return divideCeil(sources.size(), 2);
    if (target_.maskRegisters && target_.permutes(bits))
      return std::max<double>(1, sources.size() - 1);
    const double each = crossesBlocks && (!target_.permutes(bits) || target_.slowCrossing) ? 2 : 1;
    return (bits < 32 && !target_.byteShuffle ? 4 : each) * sources.size();
  }

  Price pricePermute() const {
    if (recipe_.is(Op::Splat))
      return recipe_.operand(0)->is(Op::Load) ? Price{}
                                              : Price{{.instructions = 2, .shuffle = 2}, 5};
    if (recipe_.is(Op::Insert))
      return {{.instructions = 1.3, .shuffle = recipe_.operand(1)->is(Op::Load) ? 1.3 : 2.3}, 1};
    if (recipe_.is(Op::Extract)) {
      if (!recipe_.operand(1)->constant())
        return {{.instructions = 3, .load = 0.4, .store = slots(recipe_.operand(0))}, 10};
      return {{.instructions = 1.7, .shuffle = recipe_.type()->isFloatingPointTy() ? 1.3 : 2}, 4};
    }
    if (recipe_.bits() == 1 && target_.maskRegisters)
      return recipe_.width() > recipe_.operand(0)->width() * 2
                 ? Price{{.instructions = 4, .shuffle = 4}, 8}
                 : simple();
    const unsigned bits = heldBits(&recipe_);
    const unsigned lanes = std::min(recipe_.width(), target_.vectorBits / std::min(bits, 64U));
    double count = 0;
    for (unsigned first = 0; first < recipe_.width(); first += lanes)
      count += shufflesFor(first, std::min(lanes, recipe_.width() - first), std::min(bits, 64U));
    count /= registers(&recipe_);
    return each(&recipe_, 0, count, 0, std::min(target_.slowCrossing ? 7.0 : 4.0, 3 * count));
  }

  Price priceCast() const {
    const Recipe *from = recipe_.operand(0);
    const bool crossesToScalar = recipe_.type()->isVectorTy() != from->type()->isVectorTy();
    if (recipe_.is(Op::BitCast) && crossesToScalar) {
      const Recipe *vector = from->type()->isVectorTy() ? from : &recipe_;
      // NEON weighs the lanes of a mask, and adds them up.
      const double steps = target_.neon && vector->bits() == 1 ? 3 : 1;
      const double count = steps * registers(vector);
      return {{.instructions = count, .shuffle = count}, 4 * steps};
    }
    if (is_contained({Op::BitCast, Op::PtrToInt, Op::IntToPtr}, recipe_.op()))
      return {};
    if (recipe_.bits() > 64 || from->bits() > 64)
      return scalarized(1);
    if (from->bits() == 1 || recipe_.bits() == 1)
      return simple(target_.maskRegisters || heldBits(from) == recipe_.bits() ? 1 : 2);
    if (recipe_.isExtension())
      return each(&recipe_, 0,
                  !target_.blends || (target_.slowCrossing && !from->is(Op::Load)) ? 2 : 1, 0, 4);
    if (recipe_.is(Op::Trunc))
      return target_.neon ? each(from, 0, 0.75, 0, 3)
                          : each(from, target_.maskRegisters ? 0 : 1, 1.5, 0, 5);
    const Recipe *wider = from->bits() > recipe_.bits() ? from : &recipe_;
    const Recipe *integer = from->type()->isIntOrIntVectorTy() ? from : &recipe_;
    if (!target_.hasEveryIntegerForm() && integer->type()->isIntOrIntVectorTy() &&
        integer->bits() == 64)
      return scalarized(0.5);
    const bool isUnsigned = recipe_.is(Op::UIToFP) || recipe_.is(Op::FPToUI);
    return each(wider, isUnsigned && !target_.hasEveryIntegerForm() ? 5 : 1,
                from->bits() == recipe_.bits() ? 0 : 1, 0, 4);
  }

  Price priceMultiply() const {
    const auto isHalfWide = [](const Recipe *factor) {
      return factor->isExtension() || factor->is(Op::LShr) || factor->is(Op::And) ||
             factor->is(Op::Splat);
    };
    if (recipe_.operand(1)->integer() && recipe_.operand(1)->integer()->isPowerOf2())
      return each(&recipe_, 0, 1, 0, 2);
    if (target_.neon)
      return recipe_.bits() < 64 || all_of(recipe_.operands(), isHalfWide)
                 ? each(&recipe_, 0, 0, 1, 4)
                 : scalarized(0.5);
    if (recipe_.bits() == 8)
      return each(&recipe_, 3, 1, 2, 7);
    if (recipe_.bits() == 64 && !target_.maskRegisters && !all_of(recipe_.operands(), isHalfWide))
      return each(&recipe_, 2, 3, 3, 8);
    return each(&recipe_, 0, 0, 1, target_.microcodedMemory || recipe_.bits() == 16 ? 3 : 10);
  }

  Price priceShift() const {
    const bool isUniform = recipe_.operand(1)->integer() || recipe_.operand(1)->is(Op::Splat);
    if (!isUniform && !target_.shiftsEachLane(recipe_.bits()))
      return each(&recipe_, 5, 4, 0, 10);
    const bool isEmulated = recipe_.bits() == 8 || (recipe_.is(Op::AShr) && recipe_.bits() == 64 &&
                                                    !target_.maskRegisters);
    return each(&recipe_, isEmulated && !target_.neon ? 1 : 0, 1, 0, 2);
  }

  Price priceSelect() const {
    if (recipe_.bits() == 1)
      return simple();
    const Recipe *condition = recipe_.operand(0);
    // AVX-512 folds a choice into the instruction before it.
    if (target_.maskRegisters)
      return simple(recipe_.operand(1)->kind() == OpKind::Binary ? 0.25 : 1, 1);
    const double resizes = heldBits(condition) == recipe_.bits() ? 0 : 1;
    const bool isBitwise = recipe_.operand(2)->isZero() || recipe_.operand(2)->isAllOnes();
    return each(&recipe_, target_.neon || isBitwise ? 1 : 2, resizes, 0, 1.5);
  }

  Price priceArithmetic() const {
    switch (recipe_.op()) {
    case Op::Freeze:
      return {};
    case Op::FAdd:
    case Op::FSub:
      return each(&recipe_, 0, 1, 0, 3);
    case Op::FMul:
      return each(&recipe_, 0, 0, 1, 3);
    case Op::FDiv:
      return {
          {.instructions = 1.0 * registers(&recipe_), .divide = divideCycles() * slots(&recipe_)},
          13};
    case Op::FRem:
      return scalarized(15);
    case Op::Mul:
      return priceMultiply();
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem:
      if (recipe_.bits() == 64) // Only by a power of two.
        return each(&recipe_, 2, 2, 0, 5);
      return each(&recipe_, 3, recipe_.bits() == 16 ? 1 : 4, recipe_.bits() == 16 ? 1.5 : 2.5, 12);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
      return priceShift();
    case Op::Select:
      return priceSelect();
    case Op::Compare: {
      const bool isEmulated =
          !target_.hasEveryIntegerForm() && CmpInst::isUnsigned(recipe_.predicate());
      return each(recipe_.operand(0), isEmulated ? 2 : 1, 0, 0, target_.maskRegisters ? 3 : 1);
    }
    default:
      return simple();
    }
  }

  Price priceIntrinsic() const {
    using namespace Intrinsic;
    const bool lacksWideForm = recipe_.bits() == 64 && !target_.maskRegisters;
    switch (recipe_.details.code) {
    case Intrinsic::fma:
      return target_.fusesMultiplyAdd() ? each(&recipe_, 0, 0, 1, 4) : scalarized(15);
    case fmuladd:
      return each(&recipe_, target_.fusesMultiplyAdd() ? 0 : 1, 0, 1, 4);
    case Intrinsic::sqrt:
      return {
          {.instructions = 1.0 * registers(&recipe_), .divide = divideCycles() * slots(&recipe_)},
          16};
    case smin:
    case smax:
    case umin:
    case umax:
    case Intrinsic::abs:
      return lacksWideForm ? simple(4, 4) : simple();
    case Intrinsic::fabs:
    case Intrinsic::copysign:
      return simple();
    case uadd_sat:
    case usub_sat:
    case sadd_sat:
    case ssub_sat:
      return recipe_.bits() <= 16 || target_.neon ? simple() : simple(lacksWideForm ? 6 : 3, 3);
    case Intrinsic::minnum:
    case Intrinsic::maxnum:
    case Intrinsic::minimum:
    case Intrinsic::maximum:
    case Intrinsic::minimumnum:
    case Intrinsic::maximumnum:
      return target_.neon ? simple(1, 2) : simple(3, 5);
    case Intrinsic::floor:
    case Intrinsic::ceil:
    case Intrinsic::trunc:
    case Intrinsic::rint:
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven:
    case Intrinsic::round:
      return target_.blends ? simple(recipe_.is(Intrinsic::round) ? 5 : 2, 3) : scalarized(8);
    case bswap:
      return each(&recipe_, 0, 1, 0, 2);
    case fshl:
    case fshr:
      return each(&recipe_, target_.maskRegisters ? 0 : 1, target_.maskRegisters ? 1 : 2, 0, 2);
    case ctpop:
      return target_.bitCount ? simple(2, 2) : each(&recipe_, 4, 4, 0, 10);
    case ctlz:
    case cttz:
    case bitreverse:
      return target_.maskRegisters || target_.neon ? simple(4, 4) : each(&recipe_, 10, 6, 0, 16);
    case is_fpclass:
    case scmp:
    case ucmp:
    case fptosi_sat:
    case fptoui_sat:
    case Intrinsic::lrint:
    case Intrinsic::llrint:
      return simple(5, 6);
    case x86_sse_cmp_ps:
    case x86_sse2_cmp_pd:
    case x86_avx_cmp_ps_256:
    case x86_avx_cmp_pd_256:
      return {}; // The test of the result's sign stands for it, and is no instruction.
    case x86_avx512_mask_cmp_ps_512:
    case x86_avx512_mask_cmp_pd_512:
      return each(recipe_.operand(0), 1, 0, 0, 3);
    case x86_avx512_mask_compress:
    case x86_avx512_mask_expand:
      return each(&recipe_, 0, 2, 0, 6);
    default:
      break;
    }
    if (!isTargetIntrinsic(recipe_.details.code))
      return scalarized(12);
    if (target_.neon) // As for a shuffle, if it is a look-up.
      return each(&recipe_, 0, std::max<size_t>(1, recipe_.operands().size() / 2), 0, 3);
    // Sums and products have wider lanes than their operands; the rest are permutes.
    const bool multiplies = recipe_.operands().back()->bits() != recipe_.bits();
    return each(&recipe_, 0, multiplies ? 0 : 1, multiplies ? 1 : 0, 4);
  }

  const Recipe &recipe_;
  const TargetDescription &target_;
};

} // namespace

unsigned registersFor(const Recipe &value, const TargetDescription &target) {
  if (value.bits() == 1 && target.maskRegisters)
    return divideCeil(value.width(), 64);
  return divideCeil(value.width() * bit_ceil(heldBits(&value)), target.vectorBits);
}

Price priceOf(const Recipe &recipe, const TargetDescription &target) {
  Price price = Pricer(recipe, target).run();
  // Floats that fill only part of a register are padded, about once for each operation.
  if (riskOf(recipe) != FloatRisk::None && recipe.width() > 1 &&
      recipe.width() * recipe.operand(0)->bits() < leastFloatBits(target))
    price.usage += Usage{.instructions = 1, .shuffle = 1};
  return price;
}

} // namespace lanewise::vectorize
