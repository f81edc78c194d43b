// Lanes of an operation can be had from the same lanes of its operands, so a move can pass through:
//
//     blend(x << 2, x * 5)   =>   x * blend(4, 5)
//
// A lane that nothing wants becomes poison in the operands. That is harmless, because no operation
// that can trap is looked through. The new operation has the flags that all its lanes had.
#include "vectorize/block/shuffle/rebuilding.hpp"

#include "vectorize/block/lanes/assemble.hpp"
#include "vectorize/block/lanes/common_form.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// An operation with other users would stay, and a copy of it cannot pay.
bool mayDie(const Value *value) { return all_of(value->users(), isMove) || value->hasOneUser(); }

/// A bitcast between vectors whose lanes differ in size.
BitCastInst *asRegrouping(Value *value) {
  auto *cast = dyn_cast<BitCastInst>(value);
  if (!cast || isLanewise(cast) || !isa<FixedVectorType>(cast->getSrcTy()))
    return nullptr;
  const auto hasBytes = [](const Value *vector) {
    Type *type = vector->getType()->getScalarType();
    return isLaneType(type) && !type->isIntegerTy(1) && widthOf(vector) <= maxLanes;
  };
  return hasBytes(cast) && hasBytes(cast->getOperand(0)) ? cast : nullptr;
}

LaneMap onlyFrom(LaneMap lanes, const Value *source) {
  for (Lane &lane : lanes)
    lane = lane.value == source ? lane : Lane{};
  return lanes;
}

/// The operands with which `model`'s operation gives this lane, and whether the lane is spelled so.
std::optional<std::pair<LaneMap, bool>> viewAs(Instruction &model, Lane lane) {
  auto *own = dyn_cast<Instruction>(lane.value);
  if (lane.isOfVector() && isLanewise(lane.value) && mayDie(own)) {
    if (isSameOperation(model, *own)) {
      LaneMap operands;
      for (Value *operand : inputsOf(*own))
        operands.push_back({operand, operand->getType()->isVectorTy() ? lane.index : -1});
      return std::pair(operands, true);
    }
    if (const auto operands = rewriteAs(model.getOpcode(), lane))
      return std::pair(LaneMap{operands->first, operands->second}, false);
  }
  // Arithmetic could change the bits of a NaN, so only integers are copied through it.
  Type *type = model.getType()->getScalarType();
  if (!isa<BinaryOperator>(model) || !type->isIntegerTy())
    return std::nullopt;
  Constant *identity = ConstantExpr::getBinOpIdentity(model.getOpcode(), type, true);
  if (model.isCommutative() && model.getOperand(1) == lane.value)
    return std::pair(LaneMap{{identity}, lane}, false);
  if (model.getOperand(0) == lane.value)
    return std::pair(LaneMap{lane, {identity}}, false);
  return std::nullopt;
}

} // namespace

Value *Rebuilding::run(Instruction &move) {
  draft_.at(&move);
  LaneMap lanes;
  for (const int index : seq<int>(widthOf(&move)))
    lanes.push_back(stepBack(move, index));
  return build(std::move(lanes), move.getType(), 0);
}

Value *Rebuilding::throughOperation(const LaneMap &lanes, Instruction &model, Type *type,
                                    unsigned depth) {
  SmallVector<LaneMap, 3> operands(range_size(inputsOf(model)), LaneMap(lanes.size()));
  bool keepsFlags = true;
  for (auto [index, lane] : enumerate(lanes)) {
    if (!lane.value)
      continue;
    const auto view = viewAs(model, lane);
    if (!view)
      return nullptr;
    keepsFlags &= view->second;
    for (auto [operand, own, input] : zip_equal(operands, view->first, inputsOf(model))) {
      // A flag or a condition for all lanes must be the same for all.
      if (input->getType()->isVectorTy() ? view->second && !own.isOfVector() : own.value != input)
        return nullptr;
      operand[index] = own;
    }
  }
  SmallVector<Value *, 3> values;
  for (auto [operand, input] : zip_equal(operands, inputsOf(model)))
    values.push_back(
        input->getType()->isVectorTy()
            ? build(operand, type->getWithNewType(input->getType()->getScalarType()), depth + 1)
            : input.get());
  const Draft::Mark start = draft_.mark();
  Value *result = repeatOn(draft_, model, values);
  for (Instruction *made : draft_.createdSince(start)) {
    for (Value *source : sourcesOf(lanes))
      made->andIRFlags(source);
    if (!keepsFlags)
      made->dropPoisonGeneratingFlags();
  }
  return draft_.reuse(result);
}

Value *Rebuilding::throughBitCast(const LaneMap &lanes, BitCastInst &cast, Type *type,
                                  unsigned depth) {
  Value *source = cast.getOperand(0);
  Type *inner = source->getType()->getScalarType();
  IRBuilderBase &ir = draft_.ir();
  const auto buildFrom = [&](const LaneMap &parts) {
    return build(parts, FixedVectorType::get(inner, parts.size()), depth + 1);
  };
  LaneMap parts;
  if (const int pieces = widthOf(source) / widthOf(&cast)) {
    for (const Lane &lane : lanes)
      for (const int piece : seq(pieces))
        parts.push_back(lane.value ? Lane{source, lane.index * pieces + piece} : Lane{});
    return parts.size() <= maxLanes ? ir.CreateBitCast(buildFrom(parts), type) : nullptr;
  }
  const int pieces = widthOf(&cast) / widthOf(source);
  if (inner->isIntegerTy() && type->isIntOrIntVectorTy() &&
      all_of(lanes, [&](const Lane &lane) { return !lane.value || lane.index % pieces == 0; })) {
    for (const Lane &lane : lanes)
      parts.push_back(lane.value ? Lane{source, lane.index / pieces} : Lane{});
    return ir.CreateTrunc(build(parts, type->getWithNewType(inner), depth + 1), type);
  }
  // The moves of whole lanes before the cast join those of their pieces after it.
  for (const Lane &lane : lanes) {
    Lane whole = lane.value ? trace({source, lane.index / pieces}, passes_) : Lane{};
    if (whole.value && (!whole.isOfVector() || widthOf(whole.value) * pieces > maxLanes))
      return nullptr;
    if (whole.value)
      whole = {draft_.reuse(ir.CreateBitCast(
                   whole.value,
                   FixedVectorType::get(type->getScalarType(), widthOf(whole.value) * pieces))),
               whole.index * pieces + lane.index % pieces};
    parts.push_back(whole);
  }
  return build(parts, type, std::numeric_limits<unsigned>::max());
}

Value *Rebuilding::build(LaneMap lanes, Type *type, unsigned depth) {
  work_ += lanes.size();
  for (Lane &lane : lanes)
    lane = trace(lane, passes_);
  const auto sources = sourcesOf(lanes);
  // Lanes that are in their places gain nothing from passing through their operation alone.
  const auto staysPut = [&](const Value *source) {
    return source->getType() == type && all_of(seq<int>(lanes.size()), [&](int index) {
             return lanes[index].value != source || lanes[index].index == index;
           });
  };
  SmallVector<Instruction *, 4> open;
  for (Value *source : sources)
    if ((isLanewise(source) || asRegrouping(source)) && !isMove(source) && mayDie(source) &&
        (sources.size() > 1 || !staysPut(source)))
      open.push_back(cast<Instruction>(source));
  if (depth >= depth_) {
    wasCutShort_ |= depth == depth_ && !open.empty();
    open.clear();
  }
  for (Instruction *model : open)
    if (Value *result = isLanewise(model) ? throughOperation(lanes, *model, type, depth) : nullptr)
      return result;
  for (Instruction *source : open) {
    if (staysPut(source))
      continue;
    const LaneMap own = onlyFrom(lanes, source);
    Value *moved = isLanewise(source) ? throughOperation(own, *source, type, depth)
                                      : throughBitCast(own, *asRegrouping(source), type, depth);
    for (auto [index, lane] : enumerate(lanes))
      if (moved && lane.value == source)
        lane = {moved, type->isVectorTy() ? static_cast<int>(index) : -1};
  }
  return type->isVectorTy() ? assemble(draft_, lanes, type->getScalarType())
                            : extract(draft_, lanes.front(), type);
}

Value *shuffleAfter(Draft &draft, Instruction &operation) {
  const auto *first = find_if(inputsOf(operation), [](Value *input) {
    return isa<ShuffleVectorInst>(input) && isMove(input);
  });
  if (first == inputsOf(operation).end())
    return nullptr;
  const LaneMap pattern = traceLanes(*first);
  const auto sources = sourcesOf(pattern);
  if (sources.size() != 1 ||
      any_of(pattern, [](const Lane &lane) { return lane.value && !lane.isOfVector(); }))
    return nullptr;
  // Each operand is unshuffled, which must not put two values in one lane.
  SmallVector<LaneMap, 3> operands;
  for (Value *input : inputsOf(operation)) {
    LaneMap &before = operands.emplace_back(widthOf(sources.front()));
    if (!input->getType()->isVectorTy())
      continue;
    for (auto [from, lane] : zip_equal(pattern, traceLanes(input))) {
      // A select may hide a poison operand, so no lane of it is given up.
      if (!from.value && isa<SelectInst>(operation))
        return nullptr;
      if (!from.value || !lane.value)
        continue;
      if (const Lane other = std::exchange(before[from.index], lane); other.value && other != lane)
        return nullptr;
    }
  }
  draft.at(&operation);
  SmallVector<Value *, 3> values;
  for (auto [before, input] : zip_equal(operands, inputsOf(operation)))
    values.push_back(input->getType()->isVectorTy()
                         ? assemble(draft, before, input->getType()->getScalarType())
                         : input.get());
  Value *result = repeatOn(draft, operation, values);
  LaneMap lanes = pattern;
  for (Lane &lane : lanes)
    lane.value = lane.value ? result : nullptr;
  return assemble(draft, lanes, operation.getType()->getScalarType());
}

} // namespace lanewise::vectorize
