// A negation costs an instruction, and a negation of some lanes costs a blend too. The negator
// sinks them into constants and into operations that are there anyway:
//
//     blend(a + b * [2, 3], a - b * [2, 3])   =>   a + b * [2, -3]
//
// Signs that cannot sink get the target's cheapest form: one xor for floats, psign for integers, or
// a multiply-add by 1 and -1. All of these give the same bits as the original. A rewrite is drafted
// and priced first, so a failure leaves the IR untouched.
#include "vectorize/block/block_passes.hpp"
#include "vectorize/block/lanes/assemble.hpp"
#include "vectorize/block/lanes/straight_line.hpp"
#include "vectorize/block/negate/sinking.hpp"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// The budget, in instructions looked at.
constexpr long budgetPerInstruction = 32;

bool mayHoldSigns(const Instruction &instruction) {
  return isLaneType(instruction.getType()->getScalarType()) && !instruction.use_empty() &&
         (isLanewise(&instruction) || isMove(&instruction));
}

class Negator {
public:
  Negator(Draft &draft, Tally &tally, long budget)
      : draft_(draft), tally_(tally), budget_(budget) {}

  void run(ArrayRef<BasicBlock *> blocks) {
    SmallVector<Instruction *, 64> roots;
    for (BasicBlock *block : blocks)
      append_range(roots, make_pointer_range(make_filter_range(reverse(*block), mayHoldSigns)));
    // Signs are lowered last, because other signs cannot cancel them afterwards.
    for (const auto rewrite : {&Negator::absorb, &Negator::lower})
      for (Instruction *root : roots) {
        if (Draft::isGone(root))
          continue;
        if (budget_ <= 0) {
          tally_.runOutAt(*root);
          return;
        }
        (this->*rewrite)(*root);
      }
  }

private:
  /// Keeps the draft if it gains. With `mayTie`, it need only not lose.
  bool settle(Instruction &root, Value *result, const char *technique, bool mayTie = false) {
    if (!result)
      return false;
    draft_.replace(root, result);
    const Draft::Balance balance = draft_.balance();
    if (!balance.gains() && !(mayTie && balance.breaksEven())) {
      draft_.undo();
      return false;
    }
    tally_.count(root, technique);
    draft_.commit();
    return true;
  }

  Value *sink(const Flip &flip) { return sinkSigns(draft_, flip, budget_); }

  Value *add(Instruction &root, Value *base, Value *term, FastMathFlags math) {
    if (!term)
      return nullptr;
    IRBuilderBase &ir = draft_.at(&root);
    return base->getType()->isFPOrFPVectorTy() ? ir.CreateFAddFMF(base, term, math)
                                               : ir.CreateAdd(base, term);
  }

  void absorb(Instruction &root) {
    const char *sunk = "sunk negation";
    if (const auto flip = matchFlip(&root)) {
      const bool isWhole = !isMove(&root);
      Value *result = sink(*flip);
      // If neither a - b nor its negation overflows, b - a does not.
      if (result && match(&root, m_NSWNeg(m_NSWSub(m_Value(), m_Value()))) &&
          is_contained(draft_.createdSince({}), result) && !matchFlip(flip->value))
        cast<Instruction>(result)->setHasNoSignedWrap();
      settle(root, result, isWhole ? sunk : "sunk lane signs", isWhole);
    } else if (const auto sum = matchSignedSum(&root)) {
      settle(root, add(root, sum->base, sink(sum->term), sum->math), "sunk lane signs");
    } else if (root.getOpcode() == Instruction::Sub || root.getOpcode() == Instruction::FSub) {
      const FastMathFlags math =
          isa<FPMathOperator>(root) ? root.getFastMathFlags() : FastMathFlags();
      Value *term = sink({root.getOperand(1), Signs(widthOf(&root), -1), 1});
      settle(root, add(root, root.getOperand(0), term, math), sunk);
    } else if (isMultiplyAdd(&root) ||
               is_contained({Instruction::Mul, Instruction::FMul, Instruction::FDiv},
                            root.getOpcode())) {
      if (!moveAcrossProduct(root) && isMultiplyAdd(&root))
        fuseAlternation(root);
    }
  }

  /// One factor's signs go to the other, where they may cancel or meet a constant.
  bool moveAcrossProduct(Instruction &product) {
    return any_of(seq(2U), [&](unsigned side) {
      const auto flip = matchFlip(product.getOperand(side));
      Value *other = flip ? sink({product.getOperand(1 - side), flip->signs, 1}) : nullptr;
      if (!other)
        return false;
      SmallVector<Value *, 3> operands(inputsOf(product));
      operands[side] = flip->value;
      operands[1 - side] = other;
      draft_.at(&product);
      const Draft::Mark start = draft_.mark();
      Value *result = repeatOn(draft_, product, operands);
      for (Instruction *made : draft_.createdSince(start))
        if (!isa<FPMathOperator>(made))
          made->dropPoisonGeneratingFlags();
      return settle(product, result, "signs moved across a product");
    });
  }

  /// fmaddsub and fmsubadd apply alternating signs to the addend for free, so it can shed its own.
  void fuseAlternation(Instruction &sum) {
    for (const unsigned parity : seq(widthOf(&sum) > 1 && draft_.target().avx2 ? 2U : 0U)) {
      const auto isNegated = [&](unsigned lane) { return lane % 2 == parity; };
      Flip addend{sum.getOperand(2), {}, 1};
      for (const unsigned lane : seq(widthOf(&sum)))
        addend.signs.push_back(isNegated(lane) ? -1 : 1);
      Value *plain = sink(addend);
      if (!plain)
        continue;
      Value *negated = draft_.at(&sum).CreateFNeg(plain);
      Value *low = repeatOn(draft_, sum, {sum.getOperand(0), sum.getOperand(1), negated});
      Value *high = repeatOn(draft_, sum, {sum.getOperand(0), sum.getOperand(1), plain});
      if (settle(sum, blend(draft_, high, low, isNegated), "alternating multiply-add"))
        return;
    }
  }

  static Constant *vectorOf(const Signs &signs, Constant *minus, Constant *plus) {
    return ConstantVector::get(
        map_to_vector<16>(signs, [&](int sign) { return sign < 0 ? minus : plus; }));
  }

  /// One instruction for the signs, if the target has it.
  Value *applySigns(const Flip &flip) {
    IRBuilderBase &ir = draft_.ir();
    auto *type = cast<VectorType>(flip.value->getType());
    const unsigned bits = type->getScalarSizeInBits();
    if (type->isFPOrFPVectorTy()) {
      Value *mask = vectorOf(flip.signs, ir.getInt(APInt::getSignMask(bits)), ir.getIntN(bits, 0));
      return ir.CreateBitCast(ir.CreateXor(ir.CreateBitCast(flip.value, mask->getType()), mask),
                              type);
    }
    constexpr std::array<std::array<Intrinsic::ID, 3>, 2> forms{{
        {Intrinsic::x86_ssse3_psign_b_128, Intrinsic::x86_ssse3_psign_w_128,
         Intrinsic::x86_ssse3_psign_d_128},
        {Intrinsic::x86_avx2_psign_b, Intrinsic::x86_avx2_psign_w, Intrinsic::x86_avx2_psign_d},
    }};
    const unsigned size = bits * widthOf(flip.value);
    const TargetDescription &target = draft_.target();
    if (bits < 8 || bits > 32 || target.neon ||
        ((size != 128 || !target.byteShuffle) && (size != 256 || !target.avx2)))
      return nullptr;
    return ir.CreateIntrinsic(forms[size / 256][Log2_32(bits / 8)],
                              {flip.value, vectorOf(flip.signs, ir.getInt(APInt::getAllOnes(bits)),
                                                    ir.getIntN(bits, 1))});
  }

  void lower(Instruction &root) {
    if (!isMove(&root))
      return;
    if (const auto flip = matchFlip(&root)) {
      draft_.at(&root);
      settle(root, applySigns(*flip), "lane signs in one instruction");
    } else if (const auto sum = matchSignedSum(&root)) {
      IRBuilderBase &ir = draft_.at(&root);
      Type *type = root.getType()->getScalarType();
      Value *result = nullptr;
      if (type->isIntegerTy())
        result = add(root, sum->base, applySigns(sum->term), {});
      else
        result = ir.CreateIntrinsic(
            root.getType(), Intrinsic::fmuladd,
            {sum->term.value,
             vectorOf(sum->term.signs, ConstantFP::get(type, -1), ConstantFP::get(type, 1)),
             sum->base},
            sum->math);
      settle(root, result, "signed sum");
    }
  }

  Draft &draft_;
  Tally &tally_;
  long budget_;
};

} // namespace

PreservedAnalyses sinkNegations(const PassContext &pass) {
  return rewriteBlocks(pass, [&](Draft &draft, const Blocks &blocks) {
    Tally tally(pass);
    Negator(draft, tally, budgetFor(blocks, budgetPerInstruction)).run(blocks);
  });
}

} // namespace lanewise::vectorize
