#include "vectorize/plan/cost.hpp"

#include "vectorize/target/prices.hpp"

#include <llvm/ADT/SmallPtrSet.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// What a branch on data costs on average, between one that is predicted and a coin toss.
constexpr double misprediction = 2.5;
/// A taken branch ends a fetch, so no loop runs faster than this.
constexpr double fastestLoop = 1;

bool holdsLoop(const Recipe &region) {
  return region.is(Op::Loop) || any_of(region.body(), holdsLoop);
}

/// Everything in a region that is not in a loop inside it.
struct Walk {
  explicit Walk(const TargetDescription &target) : target(target) {}

  void add(const Recipe &region, double frequency) {
    for (const Recipe &recipe : region.body()) {
      const Price price = priceOf(recipe, target);
      latencies[&recipe] = price.latency;
      order.push_back(&recipe);
      // In a scalar plan a mask is a branch.
      const bool branches = recipe.mask() && !recipe.mask()->type()->isVectorTy();
      usage += price.usage * (branches ? frequency / 2 : frequency);
      if (branches && recipe.mask()->varying && branchMasks.insert(recipe.mask()).second)
        usage.stall += recipe.is(Op::Load) ? misprediction / 2 : misprediction;
      if (holdsLoop(recipe)) {
        inner.push_back(&recipe);
      } else if (recipe.is(Op::If)) {
        usage.stall +=
            frequency * misprediction * 2 * std::min(recipe.frequency, 1 - recipe.frequency);
        add(recipe, frequency * recipe.frequency);
      }
    }
  }

  double chainThrough(const Recipe &phi) const {
    DenseMap<const Recipe *, double> arrivals{{&phi, 0}};
    for (const Recipe *recipe : order) {
      if (recipe->is(Op::Phi))
        continue;
      for (const Recipe *input : recipe->inputs())
        if (const auto found = arrivals.find(input); found != arrivals.end()) {
          const double arrival = found->second + latencies.lookup(recipe);
          double &latest = arrivals[recipe];
          latest = std::max(latest, arrival);
        }
    }
    return arrivals.lookup(phi.operand(1));
  }

  /// Vectors that live through the whole loop and find no register are reloaded in every pass.
  void addSpills(const Recipe &loop) {
    constexpr double temporaries = 3;
    double carried = 0;
    double fixed = 0;
    SmallPtrSet<const Recipe *, 16> seen;
    const auto registers = [&](const Recipe *value) {
      const bool isHeld =
          value->type()->isVectorTy() && (value->bits() > 1 || !target.maskRegisters);
      return isHeld ? registersFor(*value, target) : 0;
    };
    for (const Recipe *recipe : order) {
      carried += recipe->is(Op::Phi) ? registers(recipe) : 0;
      for (const Recipe *input : recipe->operands())
        if (!recipe->is(Op::Phi) && !input->isInside(&loop) &&
            !isa_and_nonnull<UndefValue>(input->value) && seen.insert(input).second)
          fixed += registers(input);
    }
    const double room = target.vectorRegisters - temporaries;
    const double stored = std::max(0.0, carried - room);
    const double loaded = std::max(0.0, carried + fixed - room);
    const double slots = std::max(1U, target.vectorBits / 256);
    usage += Usage{.instructions = loaded + stored,
                   .load = loaded * slots / 2,
                   .store = stored * slots,
                   .stall = stored / 2};
  }

  const TargetDescription &target;
  Usage usage;
  SmallVector<const Recipe *, 32> order;
  SmallVector<const Recipe *, 2> inner;
  DenseMap<const Recipe *, double> latencies;
  SmallPtrSet<const Recipe *, 4> branchMasks;
};

} // namespace

Cost::Cost(const Plan &plan, const TargetDescription &target) { measure(*plan.root(), target); }

void Cost::measure(const Recipe &region, const TargetDescription &target) {
  Walk walk(target);
  walk.add(region, 1);
  double chain = 0;
  if (region.is(Op::Loop)) {
    walk.addSpills(region);
    // A scalar plan has no recipes for its counter and its branch.
    walk.usage.instructions += 1;
    chain = fastestLoop;
    for (const Recipe &recipe : region.body())
      if (recipe.is(Op::Phi))
        chain = std::max(chain, walk.chainThrough(recipe));
  }
  // Where the two bounds are close, each holds the other up.
  constexpr double interference = 0.15;
  const double busy = walk.usage.cycles();
  regions_[&region] = {std::max(busy, chain) + interference * std::min(busy, chain), walk.inner};
  for (const Recipe *inner : walk.inner)
    measure(*inner, target);
}

double Cost::cyclesOf(const Recipe *region) const {
  const Region &known = regions_.at(region);
  double cycles = known.cycles;
  for (const Recipe *inner : known.inner)
    cycles += inner->frequency * cyclesOf(inner);
  return cycles;
}

} // namespace lanewise::vectorize
