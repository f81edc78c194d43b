// A shuffle takes two vectors, so more sources are merged in pairs. Every shuffle made here is
// canonical: its first lane comes from its first operand, a constant comes second, and an operand
// that gives no lane is poison.
#include "vectorize/block/lanes/assemble.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isLoose(const Lane &lane) {
  return lane.value && !lane.isOfVector() && !isa<Constant>(lane.value);
}

/// One shuffle, for lanes of one or two vectors.
Value *shuffleOf(Draft &draft, ArrayRef<Lane> lanes) {
  auto sources = sourcesOf(lanes);
  if (isa<Constant>(sources.front()))
    std::swap(sources.front(), sources.back());
  const unsigned width = std::max(widthOf(sources.front()), widthOf(sources.back()));
  SmallVector<int, 16> mask;
  bool isIdentity = lanes.size() == width;
  for (const Lane &lane : lanes) {
    const int from = lane.index + (lane.value == sources.front() ? 0 : width);
    isIdentity &= !lane.value || std::cmp_equal(from, mask.size());
    mask.push_back(lane.value ? from : PoisonMaskElem);
  }
  if (isIdentity)
    return sources.front();
  Value *first = slice(draft, sources.front(), 0, width);
  Value *second = sources.size() == 1 ? PoisonValue::get(first->getType())
                                      : slice(draft, sources.back(), 0, width);
  return draft.reuse(draft.ir().CreateShuffleVector(first, second, mask));
}

/// Where the shuffle that merges two sources puts their lanes.
enum class Merge : std::uint8_t { WhereWanted, SideBySide, WhereTheyAre, Count };

bool mergePair(Draft &draft, LaneMap &lanes, Value *first, Value *second, Merge merge) {
  const int width = std::max(widthOf(first), widthOf(second));
  if (merge == Merge::SideBySide && std::cmp_greater_equal(width, lanes.size()))
    return false;
  const auto placeOf = [&](int wanted) {
    const Lane &lane = lanes[wanted];
    if (merge == Merge::WhereWanted)
      return wanted;
    return lane.index + (merge == Merge::SideBySide && lane.value == second ? width : 0);
  };
  LaneMap merged(merge == Merge::WhereWanted ? lanes.size()
                                             : width * (merge == Merge::SideBySide ? 2 : 1));
  SmallVector<int, 16> members;
  for (const int wanted : seq<int>(lanes.size()))
    if (lanes[wanted].value == first || lanes[wanted].value == second) {
      const Lane other = std::exchange(merged[placeOf(wanted)], lanes[wanted]);
      if (other.value && other != lanes[wanted])
        return false;
      members.push_back(wanted);
    }
  Value *vector = shuffleOf(draft, merged);
  for (const int wanted : members)
    lanes[wanted] = {vector, placeOf(wanted)};
  return true;
}

Value *mergeAll(Draft &draft, const LaneMap &wanted) {
  if (sourcesOf(wanted).size() <= 2)
    return shuffleOf(draft, wanted);
  return draft.cheapest(static_cast<unsigned>(Merge::Count), [&](unsigned way) -> Value * {
    LaneMap lanes = wanted;
    bool differs = Merge(way) == Merge::WhereWanted;
    for (auto sources = sourcesOf(lanes); sources.size() > 2; sources = sourcesOf(lanes))
      for (size_t pair = 0; pair + 1 < sources.size(); pair += 2) {
        if (mergePair(draft, lanes, sources[pair], sources[pair + 1], Merge(way)))
          differs = true;
        else if (!differs)
          return nullptr;
        else
          mergePair(draft, lanes, sources[pair], sources[pair + 1], Merge::WhereWanted);
      }
    return shuffleOf(draft, lanes);
  });
}

Value *insert(Draft &draft, Value *vector, Value *scalar, unsigned index) {
  return draft.reuse(draft.ir().CreateInsertElement(vector, scalar, index));
}

Value *insertEach(Draft &draft, ArrayRef<Lane> lanes, Type *laneType) {
  LaneMap rest(lanes);
  SmallVector<Constant *, 16> constants(lanes.size(), PoisonValue::get(laneType));
  for (auto [lane, constant] : zip_equal(rest, constants))
    if (lane.value && !lane.isOfVector()) {
      if (!isLoose(lane))
        constant = cast<Constant>(lane.value);
      lane = {};
    }
  Value *vector = ConstantVector::get(constants);
  if (!sourcesOf(rest).empty()) {
    for (auto [index, constant] : enumerate(constants))
      if (!isa<PoisonValue>(constant))
        rest[index] = {vector, static_cast<int>(index)};
    vector = mergeAll(draft, rest);
  }
  for (auto [index, lane] : enumerate(lanes))
    if (isLoose(lane))
      vector = insert(draft, vector, lane.value, index);
  return vector;
}

/// What becomes of scalars that several lanes want.
enum class Repeats : std::uint8_t { Splat, Collect, Insert, Count };

Value *placeScalars(Draft &draft, LaneMap lanes, ArrayRef<Lane> scalars, Type *laneType,
                    Repeats repeats) {
  if (repeats == Repeats::Collect) {
    LaneMap collected(scalars);
    collected.resize(std::min<size_t>(lanes.size(), PowerOf2Ceil(scalars.size())));
    Value *vector = insertEach(draft, collected, laneType);
    for (Lane &lane : lanes)
      if (isLoose(lane))
        lane = {vector, static_cast<int>(find(scalars, lane) - scalars.begin())};
  } else if (repeats == Repeats::Splat) {
    for (const Lane &scalar : scalars) {
      if (count(lanes, scalar) < 2)
        continue;
      Value *empty = PoisonValue::get(FixedVectorType::get(laneType, lanes.size()));
      Value *splat =
          shuffleOf(draft, LaneMap(lanes.size(), {insert(draft, empty, scalar.value, 0), 0}));
      for (auto [index, lane] : enumerate(lanes))
        if (lane == scalar)
          lane = {splat, static_cast<int>(index)};
    }
  }
  return insertEach(draft, lanes, laneType);
}

} // namespace

Value *assemble(Draft &draft, ArrayRef<Lane> lanes, Type *laneType) {
  LaneMap scalars;
  bool repeats = false;
  for (const Lane &lane : make_filter_range(lanes, isLoose)) {
    if (is_contained(scalars, lane))
      repeats = true;
    else
      scalars.push_back(lane);
  }
  if (!repeats)
    return insertEach(draft, lanes, laneType);
  const bool isSplat =
      scalars.size() == 1 && static_cast<size_t>(count(lanes, scalars.front())) == lanes.size();
  return draft.cheapest(isSplat ? 1 : static_cast<unsigned>(Repeats::Count), [&](unsigned way) {
    return placeScalars(draft, LaneMap(lanes), scalars, laneType, Repeats(way));
  });
}

Value *extract(Draft &draft, Lane lane, Type *laneType) {
  if (!lane.isOfVector())
    return lane.value ? lane.value : PoisonValue::get(laneType);
  return draft.reuse(draft.ir().CreateExtractElement(lane.value, lane.index));
}

Value *slice(Draft &draft, Value *vector, unsigned first, unsigned width) {
  if (first == 0 && width == widthOf(vector))
    return vector;
  SmallVector<int, 16> mask;
  for (const unsigned lane : seq(first, first + width))
    mask.push_back(lane < widthOf(vector) ? static_cast<int>(lane) : PoisonMaskElem);
  return draft.reuse(draft.ir().CreateShuffleVector(vector, mask));
}

Value *blend(Draft &draft, Value *other, Value *chosen, function_ref<bool(unsigned)> takes) {
  LaneMap lanes;
  for (const int lane : seq<int>(widthOf(other)))
    lanes.push_back({takes(lane) ? chosen : other, lane});
  return shuffleOf(draft, lanes);
}

Value *repeatOn(Draft &draft, Instruction &operation, ArrayRef<Value *> operands) {
  IRBuilderBase &ir = draft.ir();
  Type *type = operands[0]->getType();
  const Draft::Mark start = draft.mark();
  Value *copy = nullptr;
  if (const auto *call = dyn_cast<IntrinsicInst>(&operation))
    copy = ir.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  else if (const auto *compare = dyn_cast<CmpInst>(&operation))
    copy = ir.CreateCmp(compare->getPredicate(), operands[0], operands[1]);
  else if (const auto *conversion = dyn_cast<CastInst>(&operation))
    copy = ir.CreateCast(conversion->getOpcode(), operands[0],
                         type->getWithNewType(operation.getType()->getScalarType()));
  else if (isa<SelectInst>(operation))
    copy = ir.CreateSelect(operands[0], operands[1], operands[2]);
  else if (isa<FreezeInst>(operation))
    copy = ir.CreateFreeze(operands[0]);
  else
    copy = ir.CreateNAryOp(operation.getOpcode(), operands);
  // The builder may have folded the operation to a value that was there before.
  for (Instruction *made : draft.createdSince(start))
    made->copyIRFlags(&operation);
  return copy;
}

} // namespace lanewise::vectorize
