#include "vectorize/block/slp/streams.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// Splits an index into a constant and scaled variables. All of it is modulo 2^64.
struct IndexSplitter {
  Terms &terms;
  std::uint64_t &offset;

  /// `widening` is the cast that the value is under, or zero at 64 bits.
  void add(const Value *index, std::uint64_t scale, unsigned widening, unsigned depth = 0) const {
    constexpr unsigned maxDepth = 8;
    const auto valueOf = [&](const Value *constant) -> std::uint64_t {
      const APInt &bits = cast<ConstantInt>(constant)->getValue();
      return widening == Instruction::ZExt ? bits.getZExtValue() : bits.getSExtValue();
    };
    const auto *step = dyn_cast<Instruction>(index);
    if (isa<ConstantInt>(index)) {
      offset += scale * valueOf(index);
      return;
    }
    if (step && depth < maxDepth && isa<SExtInst, ZExtInst>(step)) {
      const bool isSigned = isa<SExtInst>(step) || step->hasNonNeg();
      if (widening != Instruction::ZExt || isa<ZExtInst>(step)) {
        add(step->getOperand(0), scale, isSigned ? Instruction::SExt : Instruction::ZExt,
            depth + 1);
        return;
      }
    } else if (step && depth < maxDepth && distributes(*step, widening)) {
      const Value *right = step->getOperand(1);
      if (step->getOpcode() == Instruction::Mul || step->getOpcode() == Instruction::Shl) {
        scale *= step->isShift() ? std::uint64_t{1} << (valueOf(right) % 64) : valueOf(right);
      } else {
        add(right, step->getOpcode() == Instruction::Sub ? -scale : scale, widening, depth + 1);
      }
      add(step->getOperand(0), scale, widening, depth + 1);
      return;
    }
    terms[{index, widening}] += scale;
    if (terms[{index, widening}] == 0)
      terms.erase({index, widening});
  }

  /// Whether the widened result is the same sum or product of the widened operands.
  static bool distributes(const Instruction &step, unsigned widening) {
    if (const auto *bitwise = dyn_cast<PossiblyDisjointInst>(&step))
      return bitwise->isDisjoint();
    const bool scales =
        step.getOpcode() == Instruction::Mul || step.getOpcode() == Instruction::Shl;
    if (scales ? !isa<ConstantInt>(step.getOperand(1))
               : step.getOpcode() != Instruction::Add && step.getOpcode() != Instruction::Sub)
      return false;
    return !widening ||
           (widening == Instruction::SExt ? step.hasNoSignedWrap() : step.hasNoUnsignedWrap());
  }
};

/// The step of a pointer that starts at its phi's value `start` and moves on by one index.
const GetElementPtrInst *stepOf(const PHINode &phi, unsigned start) {
  const auto *step = dyn_cast<GetElementPtrInst>(phi.getIncomingValue(1 - start));
  return step && step->getPointerOperand() == &phi && step->getNumIndices() == 1 ? step : nullptr;
}

bool moveAlike(const PHINode &first, const PHINode &second, unsigned start) {
  const GetElementPtrInst *one = stepOf(first, start);
  const GetElementPtrInst *other = stepOf(second, start);
  return one && other && first.getIncomingBlock(start) == second.getIncomingBlock(start) &&
         one->getParent() == other->getParent() && one->getOperand(1) == other->getOperand(1) &&
         one->getSourceElementType() == other->getSourceElementType();
}

} // namespace

bool endsStretch(const Instruction &instruction) {
  return instruction.isVolatile() || instruction.isAtomic() ||
         !isGuaranteedToTransferExecutionToSuccessor(&instruction) ||
         (isa<CallBase>(instruction) && instruction.mayWriteToMemory() &&
          !isa<LifetimeIntrinsic, AssumeInst, NoAliasScopeDeclInst, MemIntrinsic>(instruction));
}

bool hasFixedSize(const Instruction &instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !getLoadStoreType(&instruction)->isScalableTy();
}

std::int64_t bytesOf(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// Two pointers that start in one stream and move alike stay in one.
std::pair<const Value *, std::int64_t> Streams::leaderOf(const PHINode &phi) {
  constexpr unsigned maxPhis = 16;
  const unsigned start = stepOf(phi, 0) ? 0 : 1;
  const auto startOf = [&](const PHINode &walk) {
    return decompose(walk.getIncomingValue(start), phi.getDataLayout(), /*followsPhis=*/false);
  };
  for (const auto [position, other] : enumerate(phi.getParent()->phis())) {
    if (&other == &phi || position == maxPhis)
      break;
    if (moveAlike(phi, other, start) && startOf(phi).stream == startOf(other).stream)
      return {&other, startOf(phi).offset - startOf(other).offset};
  }
  return {&phi, 0};
}

Address Streams::decompose(const Value *pointer, const DataLayout &layout, bool followsPhis) {
  constexpr unsigned maxSteps = 80;
  const Value *const whole = pointer;
  Terms terms;
  std::uint64_t offset = 0;
  const IndexSplitter splitter{terms, offset};
  const auto fits = [](const Use &index) { return index->getType()->getScalarSizeInBits() <= 64; };
  for (unsigned step = 0; step < maxSteps; ++step) {
    const auto *element = dyn_cast<GEPOperator>(pointer);
    if (!element || !all_of(element->indices(), fits) ||
        element->getSourceElementType()->isScalableTy() ||
        layout.getIndexTypeSizeInBits(element->getType()) != 64)
      break;
    for (auto level = gep_type_begin(element); level != gep_type_end(element); ++level) {
      const Value *index = level.getOperand();
      if (StructType *record = level.getStructTypeOrNull())
        offset += layout.getStructLayout(record)->getElementOffset(
            cast<ConstantInt>(index)->getZExtValue());
      else
        splitter.add(index, level.getSequentialElementStride(layout),
                     index->getType()->isIntegerTy(64) ? 0 : Instruction::SExt);
    }
    pointer = element->getPointerOperand();
  }
  if (const auto *phi = dyn_cast<PHINode>(pointer);
      followsPhis && phi && phi->getNumIncomingValues() == 2) {
    const auto [leader, distance] = leaderOf(*phi);
    pointer = leader;
    offset += distance;
  }
  // An address so far off is a stream of its own, so that sums of offsets cannot overflow.
  if (!isInt<48>(offset)) {
    terms.clear();
    offset = 0;
    pointer = whole;
  }
  terms[{pointer, 0}] = 1;
  const auto [stream, isNew] = numbers_.try_emplace(std::move(terms), streams_.size());
  if (isNew) {
    const Value *object = getUnderlyingObject(pointer);
    streams_.push_back({&stream->first, pointer, isIdentifiedObject(object) ? object : nullptr});
  }
  return {stream->second, static_cast<std::int64_t>(offset)};
}

Address Streams::addressOf(const Instruction &access) {
  const Value *pointer = getLoadStorePointerOperand(&access);
  const auto [known, isNew] = addresses_.try_emplace(pointer);
  if (isNew)
    known->second = decompose(pointer, access.getDataLayout(), /*followsPhis=*/true);
  return known->second;
}

} // namespace lanewise::vectorize::slp
