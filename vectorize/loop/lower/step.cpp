// The values and masks of one step.
#include "vectorize/loop/lower/step.hpp"

#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"

#include "vectorize/analysis/scaled_counter.hpp"
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace lanewise::vectorize {

namespace {

Recipe *moved(Builder &build, Recipe *start, Recipe *distance) {
  return start->type()->isPtrOrPtrVectorTy() ? build.offset(start, distance)
                                             : build.add(start, distance);
}

} // namespace

Recipe *inductionAt(Lowered &lowered, const Recipe *induction, Recipe *iteration) {
  Builder &build = lowered.build;
  Recipe *step = lowered.invariant(induction->operand(1));
  Recipe *start = lowered.invariant(induction->operand(0));
  if (start->type()->isPointerTy() && step->integer())
    return build.offset(start, iteration, step->integer()->getSExtValue());
  return moved(build, start, build.mul(build.resize(iteration, step->bits()), step));
}

Step::Step(Lowered &lowered, const Stage &stage, Progress start)
    : lowered(lowered), source(lowered.source), target(lowered.target), build(lowered.build),
      width(stage.width), parts(stage.parts), isMasked(stage.masked), keepsRows(stage.keepsRows),
      keepsRecords(stage.keepsRecords), testsMasks(stage.testsMasks),
      estimatesRoots(stage.estimatesRoots), estimatesQuotients(stage.estimatesQuotients),
      quiet(std::make_unique<QuietLanes>(*this)), isHead_(stage.isHead), start_(std::move(start)),
      active_(parts) {}

Step::~Step() = default;

Recipes Step::eachPart(function_ref<Recipe *(unsigned)> build) const {
  Recipes values;
  for (unsigned part = 0; part < parts; ++part)
    values.push_back(build(part));
  return values;
}

Type *Step::vectorType(Type *lane) const {
  const auto *wide = dyn_cast<FixedVectorType>(lane);
  return FixedVectorType::get(lane->getScalarType(), width * (wide ? wide->getNumElements() : 1));
}

const Step::Rows *Step::rowsOf(const Recipe *field, unsigned part) const {
  const auto found = rows_.find({field, part});
  return found != rows_.end() && build.isInScope(found->second.whole) ? &found->second : nullptr;
}

Recipe *Step::known(const Recipe *recipe, unsigned part) const {
  Recipe *value = values_.lookup({recipe, part});
  return value && build.isInScope(value) ? value : nullptr;
}

void Step::define(const Recipe *recipe, ArrayRef<Recipe *> vectors) {
  for (auto [part, value] : enumerate(vectors))
    values_[{recipe, part}] = value;
}

void Step::defineUniform(const Recipe *recipe, Recipe *value) {
  values_[{recipe, uniformPart}] = value;
}

void Step::defineLanes(const Recipe *recipe, ArrayRef<Recipe *> scalars) {
  scalars_[recipe] = Recipes(scalars);
}

Recipe *Step::uniform(Recipe *recipe) {
  if (source.isInvariant(recipe))
    return lowered.invariant(recipe);
  if (Recipe *value = known(recipe, uniformPart))
    return value;
  if (quiet->handles(recipe))
    return quiet->valueOf(recipe, uniformPart);
  Recipes operands;
  for (Recipe *operand : recipe->operands())
    operands.push_back(uniform(operand));
  Recipe *value = build.make(recipe->op(), recipe->type(), operands, recipe->details);
  defineUniform(recipe, value);
  return value;
}

Recipe *Step::vector(Recipe *recipe, unsigned part) {
  if (!recipe->varying)
    return build.splat(uniform(recipe), width);
  if (Recipe *value = known(recipe, part))
    return value;
  if (quiet->handles(recipe))
    return quiet->valueOf(recipe, part);
  Recipe *value = widen(recipe, part);
  values_[{recipe, part}] = value;
  return value;
}

Recipes Step::vectors(Recipe *recipe) {
  return eachPart([&](unsigned part) { return vector(recipe, part); });
}

Recipe *Step::widenInduction(const Recipe *induction, unsigned part) {
  Recipe *step = uniform(induction->operand(1));
  // Rare code must not make every step carry a vector for it.
  if (isMasked || build.region()->details.isRare) {
    Recipe *offsets = build.mul(
        build.integers(step->bits(), width, [&](int lane) { return part * width + lane; }),
        build.splat(step, width));
    return moved(build, build.splat(inductionAt(lowered, induction, iteration_), width), offsets);
  }
  Recipe *&multiples = multiples_[step];
  if (!multiples) {
    Recipe *first = build.splat(build.resize(start_.done, step->bits()), width);
    multiples = carry(build.mul(build.add(first, build.laneNumbers(step->bits(), width)),
                                build.splat(step, width)));
    atEnd([this, step, phi = multiples] {
      phi->addOperand(build.add(phi, build.splat(build.mul(step, lanes()), width)));
    });
  }
  Recipe *start = moved(build, uniform(induction->operand(0)), build.mul(step, part * width));
  return moved(build, build.splat(start, width), multiples);
}

Recipe *Step::widen(Recipe *recipe, unsigned part) {
  if (const auto found = scalars_.find(recipe); found != scalars_.end())
    return build.vectorOf(ArrayRef(found->second).slice(part * width, width));
  if (recipe->is(Op::Induction))
    return widenInduction(recipe, part);
  if (Recipe *value = widenVector(*this, recipe, part))
    return value;
  if (Recipe *value = lowerPeriodic(*this, recipe, part))
    return value;
  Recipes operands;
  for (auto [index, operand] : enumerate(recipe->operands()))
    operands.push_back(operandOf(recipe, index, part, operands, [&] {
      return staysScalar(recipe, index) ? uniform(operand) : vector(operand, part);
    }));
  return build.make(recipe->op(), vectorType(recipe->type()), operands, recipe->details);
}

Recipe *Step::lane(Recipe *recipe, unsigned lane) {
  if (!recipe->varying)
    return uniform(recipe);
  if (const auto found = scalars_.find(recipe); found != scalars_.end())
    return found->second[lane];
  if (recipe->is(Op::Induction))
    return moved(build, inductionAt(lowered, recipe, iteration_),
                 build.mul(uniform(recipe->operand(1)), lane));
  if (recipe->is(Op::Offset))
    return addressIn(Address::of(recipe), lane);
  if (recipe->isExtension() || recipe->is(Op::Trunc))
    return build.cast(recipe->op(), this->lane(recipe->operand(0), lane), recipe->type());
  if (isCutFromCounter(recipe))
    return build.binary(recipe->op(), this->lane(recipe->operand(0), lane),
                        uniform(recipe->operand(1)));
  return build.extract(vector(recipe, lane / width), lane % width);
}

Recipe *Step::addressIn(const Address &address, unsigned lane, const Address::Term *omitted) {
  Recipe *pointer = this->lane(address.base, lane);
  // Uniform parts go first, so that their sum is shared and leaves the loop if it can.
  for (const bool varying : {false, true})
    for (const Address::Term &term : address.terms)
      if (&term != omitted && term.index->varying == varying)
        pointer = build.offset(pointer, this->lane(term.index, lane), term.scale);
  return build.offset(pointer, build.index(address.constant));
}

Recipe *Step::active(unsigned part, Recipe *mask) {
  return build.both(active_[part], mask ? vector(mask, part) : nullptr);
}

Recipe *Step::activeIn(const Recipe *region, unsigned part) const {
  const auto outer = outerActive_.find(region);
  return outer == outerActive_.end() ? active_[part] : outer->second[part];
}

void Step::withActive(const Recipe *loop, Recipes masks, function_ref<void()> build) {
  std::swap(active_, masks);
  outerActive_[loop->parent()] = masks;
  build();
  outerActive_.erase(loop->parent());
  active_ = masks;
}

Recipe *Step::firstLanes(Recipe *count, unsigned lanes) {
  if (!target.maskRegisters) {
    const unsigned bits = std::clamp(target.vectorBits / lanes, 8U, 32U);
    return build.compare(CmpInst::ICMP_SLT, build.laneNumbers(bits, lanes),
                         build.splat(build.resize(count, bits), lanes));
  }
  Recipe *bits = build.add(build.binary(Op::Shl, build.index(1), count), -1);
  if (lanes == 64)
    bits = build.intrinsic(Intrinsic::x86_bmi_bzhi_64, {build.index(-1), count});
  return build.bitCast(build.resize(bits, lanes), build.vectorType(1, lanes));
}

Recipes Step::branchOnUniformMask(const Recipe *recipe, ArrayRef<Recipe *> otherwise,
                                  function_ref<Recipes(Recipe *)> lower) {
  Recipe *mask = recipe->mask();
  if (!mask || mask->varying)
    return lower(mask);
  return build.when(uniform(mask), otherwise, [&] { return lower(nullptr); });
}

Recipe *Step::anyActive(Recipe *mask) {
  if (!mask || !mask->varying)
    return mask ? uniform(mask) : nullptr;
  Recipe *some = active(0, mask);
  for (unsigned part = 1; part < parts; ++part)
    some = build.binary(Op::Or, some, active(part, mask));
  return build.any(some);
}

} // namespace lanewise::vectorize
