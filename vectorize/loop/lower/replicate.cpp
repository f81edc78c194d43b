// Whatever runs as scalar code inside a step: serial cycles, calls, and uniform work under a mask.
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/target/vector_math.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// One scalar copy of a recipe, if `condition` holds. Null for a store.
Recipe *scalarCopy(Builder &build, const Recipe *recipe, Recipe *condition,
                   function_ref<Recipe *(Recipe *)> valueOf, double frequency) {
  const bool hasValue = !recipe->type()->isVoidTy();
  const Recipes result = build.when(
      condition, hasValue ? Recipes{build.zero(recipe->type())} : Recipes(),
      [&] {
        Recipe *copy =
            recipe->isRepair()
                ? repairScalar(build, recipe, valueOf)
                : build.make(recipe->op(), recipe->type(),
                             map_to_vector<4>(recipe->operands(), valueOf), recipe->details);
        return hasValue ? Recipes{copy} : Recipes();
      },
      frequency);
  return hasValue ? result.front() : nullptr;
}

constexpr double evenOdds = 0.5;

/// The values of a serial cycle in one lane.
class SerialLane {
public:
  SerialLane(Step &step, unsigned lane)
      : isActive(step.isMasked
                     ? step.build.extract(step.active(lane / step.width), lane % step.width)
                     : nullptr),
        step_(step), build_(step.build), lane_(lane) {}

  Recipe *define(const Recipe *recipe, Recipe *value) { return values_[recipe] = value; }

  /// For a member of the cycle.
  Recipe *compute(Recipe *recipe) {
    if (recipe->isSpeculatable())
      return define(recipe, speculate(recipe, step_.quiet->conditionsOf(recipe)));
    Recipe *mask = recipe->mask();
    const Conjunction context = mask ? conjunctsOf({mask}) : Conjunction();
    Recipe *condition = build_.both(isActive, mask ? of(mask) : nullptr);
    return define(recipe, scalarCopy(
                              build_, recipe, condition,
                              [&](Recipe *operand) { return of(operand, context); }, evenOdds));
  }

  /// The value is right if the conditions in `context` hold.
  Recipe *of(Recipe *recipe, const Conjunction &context = {}) {
    if (Recipe *value = values_.lookup(recipe))
      return value;
    const auto conditions = step_.quiet->conditionsInCycle(recipe, context);
    if (!conditions)
      return step_.lane(recipe, lane_);
    for (const auto &[known, value] : borrowed_[recipe])
      if (known == *conditions && build_.isInScope(value))
        return value;
    Recipe *value = speculate(recipe, *conditions);
    borrowed_[recipe].emplace_back(*conditions, value);
    return value;
  }

  Recipe *const isActive;

private:
  /// It raises no float flag unless the conditions hold.
  Recipe *speculate(Recipe *recipe, const Conjunction &conditions) {
    Recipe *isRead = isActive;
    Conjunction earlier;
    for (const Literal &literal : conditions) {
      Recipe *holds = of(literal.condition, earlier);
      isRead = build_.both(isRead, literal.inverted ? build_.invert(holds) : holds);
      earlier.push_back(literal);
    }
    Recipes operands;
    for (auto [index, operand] : enumerate(recipe->operands()))
      operands.push_back(of(operand, Demand::ofInput(recipe, index, conditions)));
    return step_.quiet->apply(recipe, recipe->type(), operands, isRead, recipe->details);
  }

  Step &step_;
  Builder &build_;
  unsigned lane_;
  DenseMap<const Recipe *, Recipe *> values_;
  /// Values off the cycle that it computes for itself, since it decides where they are needed.
  DenseMap<const Recipe *, SmallVector<std::pair<Conjunction, Recipe *>, 1>> borrowed_;
};

void callVectorMath(Step &step, Recipe *call, StringRef function) {
  Builder &build = step.build;
  const unsigned bits =
      std::clamp(step.width * call->bits(), TargetDescription::blockBits, step.target.vectorBits);
  const unsigned lanes = bits / call->bits();
  const std::string symbol =
      vectorMathSymbol(function, *cast<CallBase>(call->details.origin), bits);
  // Unused lanes get a value for which the function raises no flag, and takes no slow path.
  Recipe *harmless = build.plan().liveIn(
      ConstantFP::get(step.vectorType(call->type()), function == "acosh" ? 1.5 : 0.5));
  step.define(call, step.eachPart([&](unsigned part) {
    Recipes pieces;
    for (unsigned start = 0; start < step.width; start += lanes) {
      Recipes arguments;
      for (Recipe *operand : call->operands()) {
        Recipe *value =
            build.select(step.quiet->lanesOf(call, part), step.vector(operand, part), harmless);
        arguments.push_back(build.shuffle(value, nullptr, lanes,
                                          [&](int lane) { return start + lane % step.width; }));
      }
      pieces.push_back(build.make(Op::Call, arguments.front()->type(), arguments,
                                  {.origin = call->details.origin, .symbol = symbol}));
    }
    step.note("vector math", pieces.front());
    return build.slice(build.concat(pieces), 0, step.width);
  }));
}

} // namespace

void lowerOnce(Step &step, Recipe *recipe) {
  Builder &build = step.build;
  const auto copy = [&] {
    return scalarCopy(
        build, recipe, step.anyActive(recipe->mask()),
        [&](Recipe *operand) { return step.uniform(operand); }, 1);
  };
  // The first step would run it anyway, and no later one gets another result.
  const auto *const access = step.source.accesses.find(recipe);
  const bool isFixed =
      !recipe->mask() && recipe->parent() == step.source.body && step.source.breaks().empty() &&
      all_of(recipe->operands(),
             [&](Recipe *operand) { return !step.uniform(operand)->isInside(step.loop()); }) &&
      (access == step.source.accesses.end() || !access->second.hasDependence);
  step.defineUniform(recipe, isFixed ? build.ahead(step.loop(), copy) : copy());
}

void replicate(Step &step, Recipe *recipe) {
  Builder &build = step.build;
  Recipes values;
  for (unsigned lane = 0; lane < step.lanes(); ++lane) {
    Recipe *mask = step.quiet->lanesOf(recipe, lane / step.width);
    Recipe *condition = mask ? build.extract(mask, lane % step.width) : nullptr;
    values.push_back(scalarCopy(
        build, recipe, condition, [&](Recipe *operand) { return step.lane(operand, lane); },
        evenOdds));
  }
  step.note("replication", values.front());
  step.defineLanes(recipe, values);
}

void lowerCall(Step &step, Recipe *call) {
  const StringRef function = mathFunctionOf(*cast<CallBase>(call->details.origin));
  if (!function.empty() && step.source.analyses.options.vectorMath && step.width > 1)
    callVectorMath(step, call, function);
  else
    replicate(step, call);
}

void lowerSerial(Step &step, ArrayRef<Recipe *> cycle) {
  if (lowerBitUpdate(step, cycle))
    return;
  Builder &build = step.build;
  Recipes phis;
  copy_if(cycle, std::back_inserter(phis),
          [](const Recipe *recipe) { return recipe->is(Op::Phi); });
  const Recipes carried =
      map_to_vector<4>(phis, [&](const Recipe *phi) { return step.carry(step.initial(phi)); });
  const ArrayRef<Recipe *> body = cycle.drop_front(phis.size());

  // For each phi, its value before each lane and after the last one. For the rest, each lane's
  // value.
  DenseMap<const Recipe *, Recipes> lanes;
  for (auto [phi, value] : zip_equal(phis, carried))
    lanes[phi].push_back(value);
  for (unsigned lane = 0; lane < step.lanes(); ++lane) {
    SerialLane values(step, lane);
    for (Recipe *phi : phis)
      values.define(phi, lanes[phi].back());
    for (Recipe *recipe : body) {
      Recipe *value = values.compute(recipe);
      lanes[recipe].push_back(value);
    }
    for (Recipe *phi : phis) {
      Recipe *next = build.select(values.isActive, values.of(phi->operand(1)), values.of(phi));
      lanes[phi].push_back(next);
    }
  }
  for (const Recipe *recipe : cycle)
    step.defineLanes(recipe, ArrayRef(lanes[recipe]).take_front(step.lanes()));

  for (auto [phi, value] : zip_equal(phis, carried)) {
    step.atEnd([&step, &build, value = value, after = Recipes(ArrayRef(lanes[phi]).drop_front())] {
      const bool mayShrink = step.mayShrink();
      Recipe *last = mayShrink ? after.front() : after.back();
      for (unsigned lane = 1; mayShrink && lane < after.size(); ++lane)
        last = build.select(build.compare(CmpInst::ICMP_UGT, step.activeEnd(), lane), after[lane],
                            last);
      value->addOperand(last);
    });
    step.finishWith(phi, [&step, value = value] { return step.after(value); });
  }
  const auto isStore = [](const Recipe *recipe) { return recipe->is(Op::Store); };
  const auto collides = [&](Recipe *recipe) {
    return isStore(recipe) && !Address::of(recipe->operand(0)).isStrided();
  };
  step.note(any_of(cycle, collides) ? "colliding update" : "serial cycle", step.loop());
}

} // namespace lanewise::vectorize
