//     memcpy(q, p, 12);          a = p[0], b = p[1], c = p[2];  q[0] = a, q[1] = b, q[2] = c;
//     memcmp(p, q, 12) == 0      ((p[0] ^ q[0]) | (p[1] ^ q[1])) == 0, on words that overlap
//
// The calling convention also packs two floats into a vector, which outlives inlining. A function
// that computes with vectors was written that way on purpose, and keeps them.
#include "vectorize/normalize/normalize.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr std::uint64_t maxBytes = 64;

bool split(MemIntrinsic &call, const PassContext &pass) {
  constexpr std::uint64_t maxPieces = 8;
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  const auto *copy = dyn_cast<MemTransferInst>(&call);
  const auto *fill = dyn_cast<ConstantInt>(call.getArgOperand(1));
  if (!length || length->isZero() || length->getValue().ugt(maxBytes) || call.isVolatile() ||
      (!copy && !fill))
    return false;
  // Pieces as large as the alignment are likely the fields, which the loop's other accesses match.
  const std::uint64_t bytes = length->getZExtValue();
  std::uint64_t unit =
      commonAlignment(std::min(call.getDestAlign().valueOrOne(), Align(8)), bytes).value();
  if (bytes / unit > maxPieces)
    unit = 8;
  SmallVector<std::pair<std::uint64_t, unsigned>> pieces;
  for (std::uint64_t at = 0; at < bytes; at += pieces.back().second)
    pieces.emplace_back(at, std::min(unit, bit_floor(bytes - at)));

  pass.remark(call, (copy ? "a copy of " : "a fill of ") + Twine(bytes) + " bytes")
      .addTechnique("separate fields");
  IRBuilder<> ir(&call);
  SmallVector<Value *> values;
  for (const auto &[at, size] : pieces)
    if (copy)
      values.push_back(ir.CreateAlignedLoad(
          ir.getIntNTy(8 * size), ir.CreateInBoundsPtrAdd(copy->getRawSource(), ir.getInt64(at)),
          commonAlignment(copy->getSourceAlign().valueOrOne(), size)));
    else
      values.push_back(ir.getInt(APInt::getSplat(8 * size, fill->getValue())));
  for (const auto [piece, value] : zip_equal(pieces, values))
    ir.CreateAlignedStore(value,
                          ir.CreateInBoundsPtrAdd(call.getRawDest(), ir.getInt64(piece.first)),
                          commonAlignment(call.getDestAlign().valueOrOne(), piece.second));
  call.eraseFromParent();
  return true;
}

/// Whether it reads no more of a comparison's result than whether that is below, at or above zero.
bool readsSign(const User *user) {
  using namespace PatternMatch;
  return match(user, m_ICmp(m_Value(), m_Zero())) ||
         match(user, m_SpecificICmp(CmpInst::ICMP_SLT, m_Value(), m_One())) ||
         match(user, m_SpecificICmp(CmpInst::ICMP_SGT, m_Value(), m_AllOnes())) ||
         match(user, m_Shr(m_Value(), m_SpecificInt(31)));
}

/// Both objects have all the bytes, so each word can be read. The last may overlap the one before.
bool splitComparison(CallInst &call, const PassContext &pass) {
  constexpr std::uint64_t maxForEquality = 32;
  constexpr std::uint64_t maxForOrder = 16;
  LibFunc function{};
  if (!pass.get<TargetLibraryAnalysis>().getLibFunc(call, function) ||
      (function != LibFunc_memcmp && function != LibFunc_bcmp) || !all_of(call.users(), readsSign))
    return false;
  const bool orders = !isOnlyUsedInZeroEqualityComparison(&call);
  const auto *length = dyn_cast<ConstantInt>(call.getArgOperand(2));
  if (!length || length->isZero() || (orders && function == LibFunc_bcmp) ||
      length->getValue().ugt(orders ? maxForOrder : maxForEquality))
    return false;

  const std::uint64_t bytes = length->getZExtValue();
  const std::uint64_t word = std::min<std::uint64_t>(bit_floor(bytes), 8);
  pass.remark(call, "a comparison of " + Twine(bytes) + " bytes").addTechnique("separate fields");
  IRBuilder<> ir(&call);
  Value *differences = ir.getIntN(8 * word, 0);
  std::array<Value *, 2> deciding{};
  for (std::uint64_t index = divideCeil(bytes, word); index-- > 0;) {
    const auto wordOf = [&](unsigned side) -> Value * {
      Value *address = ir.CreateInBoundsPtrAdd(call.getArgOperand(side),
                                               ir.getInt64(std::min(index * word, bytes - word)));
      Value *value = ir.CreateAlignedLoad(differences->getType(), address, Align(1));
      return orders && word > 1 ? ir.CreateUnaryIntrinsic(Intrinsic::bswap, value) : value;
    };
    std::array words{wordOf(0), wordOf(1)};
    if (!orders) {
      differences = ir.CreateOr(ir.CreateXor(words[0], words[1]), differences);
    } else if (deciding[0]) {
      Value *areEqual = ir.CreateICmpEQ(words[0], words[1]);
      for (auto [own, later] : zip_equal(words, deciding))
        own = ir.CreateSelect(areEqual, later, own);
    }
    deciding = words;
  }
  call.replaceAllUsesWith(
      orders ? ir.CreateIntrinsic(call.getType(), Intrinsic::ucmp, {deciding[0], deciding[1]})
             : ir.CreateZExt(ir.CreateIsNotNull(differences), call.getType()));
  call.eraseFromParent();
  return true;
}

Type *vectorOf(const Instruction &instruction) {
  for (const Value *value : instruction.operands())
    if (value->getType()->isVectorTy())
      return value->getType();
  return instruction.getType()->isVectorTy() ? instruction.getType() : nullptr;
}

bool onlyMovesPairs(const Function &function, const LoopInfo &loops) {
  const Type *pair = FixedVectorType::get(Type::getFloatTy(function.getContext()), 2);
  bool isInLoop = false;
  for (const Instruction &instruction : instructions(function))
    if (const Type *type = vectorOf(instruction)) {
      if (type != pair || isa<BinaryOperator, UnaryOperator, CmpInst, IntrinsicInst>(instruction))
        return false;
      isInLoop |= loops.getLoopFor(instruction.getParent()) != nullptr;
    }
  return isInLoop;
}

} // namespace

PreservedAnalyses splitSmallStructs(const PassContext &pass) {
  const LoopInfo &loops = pass.get<LoopAnalysis>();
  bool changed = false;
  for (const Loop *loop : loops)
    for (BasicBlock *block : loop->blocks())
      for (Instruction &instruction : make_early_inc_range(*block))
        if (auto *call = dyn_cast<MemIntrinsic>(&instruction))
          changed |= split(*call, pass);
        else if (auto *other = dyn_cast<CallInst>(&instruction))
          changed |= splitComparison(*other, pass);
  if (onlyMovesPairs(pass.function, loops)) {
    pass.remark(**loops.rbegin(), "pairs of floats").addTechnique("separate fields");
    ScalarizerPass({.ScalarizeLoadStore = true}).run(pass.function, pass.analyses);
    changed = true;
  }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
