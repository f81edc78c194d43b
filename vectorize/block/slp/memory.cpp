#include "vectorize/block/slp/memory.hpp"

#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// A wide load stays this close to bytes that the scalar code touches, so on their pages.
constexpr std::int64_t reach = 64;

bool endsStretch(const Instruction &instruction) {
  return instruction.isVolatile() || instruction.isAtomic() ||
         !isGuaranteedToTransferExecutionToSuccessor(&instruction) ||
         (isa<CallBase>(instruction) && instruction.mayWriteToMemory() &&
          !isa<LifetimeIntrinsic, AssumeInst, NoAliasScopeDeclInst, MemIntrinsic>(instruction));
}

bool hasFixedSize(const Instruction &instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !getLoadStoreType(&instruction)->isScalableTy();
}

/// Splits an index into a constant and scaled variables. All of it is modulo 2^64.
template <typename Terms> struct IndexSplitter {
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

void join(std::vector<Span> &spans) {
  sort(spans);
  std::vector<Span> joined;
  for (const Span &span : spans) {
    if (joined.empty() || span.begin > joined.back().end)
      joined.push_back(span);
    joined.back().end = std::max(joined.back().end, span.end);
  }
  spans = std::move(joined);
}

/// The first of the spans that overlaps `bytes`, if any does.
const Span *overlapping(ArrayRef<Span> spans, Span bytes) {
  const Span *found = partition_point(spans, [&](Span span) { return span.end <= bytes.begin; });
  return found != spans.end() && found->begin < bytes.end ? found : nullptr;
}

bool covers(ArrayRef<Span> spans, Span bytes) {
  const Span *found = overlapping(spans, bytes);
  return found && found->begin <= bytes.begin && found->end >= bytes.end;
}

} // namespace

bool isLaneAccess(const Value *value) {
  if (!isa<LoadInst, StoreInst>(value))
    return false;
  const auto *access = cast<Instruction>(value);
  const Type *type = getLoadStoreType(access);
  return !access->isVolatile() && !access->isAtomic() && isLaneType(type) &&
         !type->isIntegerTy(1) && getLoadStoreAddressSpace(access) == 0 &&
         !access->hasMetadata(LLVMContext::MD_nontemporal);
}

std::int64_t bytesOf(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

Address Memory::decompose(const Value *pointer, const DataLayout &layout) {
  constexpr unsigned maxSteps = 16;
  const Value *const whole = pointer;
  Terms terms;
  std::uint64_t offset = 0;
  const IndexSplitter<Terms> splitter{terms, offset};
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
  // An address so far off is a stream of its own, so that sums of offsets cannot overflow.
  if (!isInt<48>(offset)) {
    terms.clear();
    offset = 0;
    pointer = whole;
  }
  terms[{pointer, 0}] = 1;
  const auto [stream, isNew] = streams_.try_emplace(std::move(terms), streams_.size());
  if (isNew) {
    const Value *object = getUnderlyingObject(pointer);
    objects_.push_back(isIdentifiedObject(object) ? object : nullptr);
  }
  return {stream->second, static_cast<std::int64_t>(offset)};
}

Address Memory::addressOf(const Instruction &access) {
  const Value *pointer = getLoadStorePointerOperand(&access);
  const auto [known, isNew] = addresses_.try_emplace(pointer);
  if (isNew)
    known->second = decompose(pointer, access.getDataLayout());
  return known->second;
}

void Memory::survey(const BasicBlock &block) {
  const size_t first = runs_.size();
  SmallDenseMap<unsigned, unsigned> open;
  for (const Instruction &instruction : block) {
    if (endsStretch(instruction)) {
      open.clear();
    } else if (hasFixedSize(instruction)) {
      const Address address = addressOf(instruction);
      const unsigned number = open.try_emplace(address.stream, runs_.size()).first->second;
      runNumbers_[&instruction] = number;
      Run &run = number == runs_.size() ? runs_.emplace_back() : runs_[number];
      run.touched.push_back({address.offset, address.offset + bytesOf(instruction)});
      (isa<LoadInst>(instruction) ? run.loaded : run.stored).push_back(run.touched.back());
    }
  }
  for (Run &run : drop_begin(runs_, first))
    for (std::vector<Span> *spans : {&run.touched, &run.loaded, &run.stored})
      join(*spans);
}

unsigned Memory::runOf(const Instruction &access) {
  if (!runNumbers_.contains(&access))
    survey(*access.getParent());
  return runNumbers_.lookup(&access);
}

std::int64_t Memory::startOfRow(const Instruction &access) {
  const unsigned number = runOf(access);
  const std::int64_t offset = addressOf(access).offset;
  return overlapping(runs_[number].touched, {offset, offset + 1})->begin;
}

bool Memory::canRead(const Instruction &access, Span bytes) {
  const unsigned number = runOf(access);
  const Run &run = runs_[number];
  if (!overlapping(run.touched, {bytes.begin - reach, bytes.begin + 1}) ||
      !overlapping(run.touched, {bytes.end - 1, bytes.end + reach}))
    return false;
  // An update in place loads just what it stores.
  if (covers(run.stored, bytes) && covers(run.loaded, bytes))
    return true;
  // In a loop that walks an array, a store nearby is the next iteration's store to these bytes.
  const Loop *loop = draft_.loops().getLoopFor(access.getParent());
  const bool walks = loop && !loop->isLoopInvariant(getLoadStorePointerOperand(&access));
  const std::int64_t margin = walks ? reach : 0;
  return !overlapping(run.stored, {bytes.begin - margin, bytes.end + margin});
}

bool Memory::conflicts(const Instruction &access, const Instruction &other) {
  if (hasFixedSize(other)) {
    const Address mine = addressOf(access);
    const Address theirs = addressOf(other);
    if (mine.stream == theirs.stream)
      return mine.offset < theirs.offset + bytesOf(other) &&
             theirs.offset < mine.offset + bytesOf(access);
    if (objects_[mine.stream] && objects_[theirs.stream] &&
        objects_[mine.stream] != objects_[theirs.stream])
      return false;
  }
  constexpr long queryCost = 4;
  budget_ -= queryCost;
  const ModRefInfo effect = aliases_.getModRefInfo(&other, MemoryLocation::get(&access));
  return isa<LoadInst>(access) ? isModSet(effect) : isModOrRefSet(effect);
}

bool Memory::canMove(ArrayRef<Instruction *> accesses, Instruction *place) {
  constexpr unsigned maxDistance = 4096;
  const bool areLoads = isa<LoadInst>(accesses.front());
  for (const bool down : {true, false}) {
    // Walking away from the place, these are the accesses not yet reached.
    SmallVector<Instruction *, 16> moving(make_filter_range(accesses, [&](Instruction *access) {
      return draft_.precedes(down ? access : place, down ? place : access);
    }));
    unsigned distance = 0;
    for (Instruction *other = place; !moving.empty();
         other = down ? other->getPrevNode() : other->getNextNode()) {
      if (other == place)
        continue;
      --budget_;
      if (++distance > maxDistance || endsStretch(*other))
        return false;
      if (other->mayReadOrWriteMemory())
        erase(moving, other);
      if ((areLoads ? other->mayWriteToMemory() : other->mayReadOrWriteMemory()) &&
          any_of(moving, [&](Instruction *access) { return conflicts(*access, *other); }))
        return false;
    }
  }
  return true;
}

std::pair<Value *, Align> Memory::pointerTo(Instruction &access, std::int64_t offset) {
  const std::int64_t distance = offset - addressOf(access).offset;
  Value *pointer = getLoadStorePointerOperand(&access);
  if (distance != 0)
    pointer = draft_.ir().CreatePtrAdd(pointer, draft_.ir().getInt64(distance));
  return {pointer, commonAlignment(getLoadStoreAlignment(&access), distance)};
}

} // namespace lanewise::vectorize::slp
