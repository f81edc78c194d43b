#include "vectorize/block/slp/memory.hpp"

#include "vectorize/block/lanes/lane_map.hpp"

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// A wide load stays this close to bytes that the scalar code touches, so on their pages.
constexpr std::int64_t reach = 64;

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

void Memory::survey(const BasicBlock &block) {
  const size_t first = runs_.size();
  SmallDenseMap<unsigned, unsigned> open;
  SmallDenseMap<unsigned, std::vector<Span>> vectors;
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
      if (isa<LoadInst>(instruction))
        append_range(run.forwarded, std::exchange(vectors[number], {}));
      else if (getLoadStoreType(&instruction)->isVectorTy())
        vectors[number].push_back(run.touched.back());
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
  constexpr size_t maxStores = 64;
  for (const Span store : ArrayRef(run.forwarded).take_front(maxStores))
    if (overlapping(store, bytes))
      return covers(store, bytes);
  // An update in place loads just what it stores.
  if (covers(run.stored, bytes) && covers(run.loaded, bytes))
    return true;
  // In a loop that walks an array, a store nearby is the next iteration's store to these bytes.
  const Loop *loop = draft_.loops().getLoopFor(access.getParent());
  const bool walks = loop && !loop->isLoopInvariant(getLoadStorePointerOperand(&access));
  const std::int64_t margin = walks ? reach : 0;
  return !overlapping(run.stored, {bytes.begin - margin, bytes.end + margin});
}

void Memory::assumeApart(const GuardedAccesses &accesses) {
  for (const auto &[access, number] : accesses)
    guarded_[{access->getParent(), addressOf(*access).stream}] = number;
}

bool Memory::areGuarded(const Instruction &earlier, const Instruction &later) {
  const auto first = guarded_.find({earlier.getParent(), addressOf(earlier).stream});
  const auto second = guarded_.find({later.getParent(), addressOf(later).stream});
  return isa<StoreInst>(earlier) && first != guarded_.end() && second != guarded_.end() &&
         first->second != second->second;
}

bool Memory::conflicts(const Instruction &access, const Instruction &other, bool isEarlier) {
  if (hasFixedSize(other)) {
    const Address mine = addressOf(access);
    const Address theirs = addressOf(other);
    if (mine.stream == theirs.stream)
      return mine.offset < theirs.offset + bytesOf(other) &&
             theirs.offset < mine.offset + bytesOf(access);
    const Value *myObject = streams_[mine.stream].object;
    const Value *theirObject = streams_[theirs.stream].object;
    if ((myObject && theirObject && myObject != theirObject) ||
        (isEarlier ? areGuarded(access, other) : areGuarded(other, access)))
      return false;
  }
  constexpr long queryCost = 4;
  budget_ -= queryCost;
  const ModRefInfo effect = aliases_.getModRefInfo(&other, MemoryLocation::get(&access));
  return isa<LoadInst>(access) ? isModSet(effect) : isModOrRefSet(effect);
}

bool Memory::orders(const Instruction &access, const Instruction &later) {
  return (isa<LoadInst>(access) ? later.mayWriteToMemory() : later.mayReadOrWriteMemory()) &&
         conflicts(access, later, /*isEarlier=*/true);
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
          any_of(moving, [&](Instruction *access) { return conflicts(*access, *other, down); }))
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
