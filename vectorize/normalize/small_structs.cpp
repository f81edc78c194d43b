//     memcpy(q, p, 12);          a = p[0], b = p[1], c = p[2];  q[0] = a, q[1] = b, q[2] = c;
//
// The calling convention also packs two floats into a vector, which outlives inlining. A function
// that computes with vectors was written that way on purpose, and keeps them.
#include "vectorize/normalize/normalize.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool split(MemIntrinsic &call, const PassContext &pass) {
  constexpr std::uint64_t maxPieces = 8;
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  const auto *copy = dyn_cast<MemTransferInst>(&call);
  const auto *fill = dyn_cast<ConstantInt>(call.getArgOperand(1));
  if (!length || length->isZero() || call.isVolatile() || (!copy && !fill))
    return false;
  // Pieces as large as the alignment are likely the fields, which the loop's other accesses match.
  const std::uint64_t bytes = length->getZExtValue();
  const Align unit = commonAlignment(std::min(call.getDestAlign().valueOrOne(), Align(8)), bytes);
  if (bytes / unit.value() > maxPieces)
    return false;

  pass.remark(call, (copy ? "a copy of " : "a fill of ") + Twine(bytes) + " bytes")
      .addTechnique("separate fields");
  IRBuilder<> ir(&call);
  const unsigned bits = 8 * unit.value();
  SmallVector<Value *> pieces;
  for (std::uint64_t at = 0; at < bytes; at += unit.value())
    if (copy)
      pieces.push_back(ir.CreateAlignedLoad(
          ir.getIntNTy(bits), ir.CreateInBoundsPtrAdd(copy->getRawSource(), ir.getInt64(at)),
          std::min(unit, copy->getSourceAlign().valueOrOne())));
    else
      pieces.push_back(ir.getInt(APInt::getSplat(bits, fill->getValue())));
  for (const auto [index, piece] : enumerate(pieces))
    ir.CreateAlignedStore(
        piece, ir.CreateInBoundsPtrAdd(call.getRawDest(), ir.getInt64(index * unit.value())), unit);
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
  if (onlyMovesPairs(pass.function, loops)) {
    pass.remark(**loops.rbegin(), "pairs of floats").addTechnique("separate fields");
    ScalarizerPass({.ScalarizeLoadStore = true}).run(pass.function, pass.analyses);
    changed = true;
  }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
