#include "vectorize/loop/candidate_cost.hpp"

#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/sketch.hpp"
#include "vectorize/plan/emitter.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool holdsLoop(const Recipe &region) {
  return region.is(Op::Loop) || any_of(region.body(), holdsLoop);
}

/// Whether it moves lanes in a way that other moves might cancel.
bool permutes(const Instruction &instruction) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  return shuffle && !all_equal(shuffle->getShuffleMask());
}

bool negates(const Instruction &instruction) {
  using namespace PatternMatch;
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  return instruction.getType()->isVectorTy() &&
         (match(&instruction, m_FNeg(m_Value())) || match(&instruction, m_Neg(m_Value())) ||
          (shuffle && shuffle->isSelect()));
}

/// Runs the passes for which the blocks of the loops have work, and most have none.
void tidy(Sketch &sketch, ArrayRef<const BasicBlock *> blocks, bool &mayCombine) {
  const auto countOf = [&](auto test) {
    size_t count = 0;
    for (const BasicBlock *block : blocks)
      count += count_if(*block, test);
    return count;
  };
  if (countOf(negates))
    sketch.improve("lanewise-negate");
  const size_t before = countOf(permutes);
  mayCombine = mayCombine && before > 1 && sketch.improve("lanewise-shuffle") &&
               countOf(permutes) < 0.9 * before;
  sketch.improve("lanewise-bytes");
}

bool isInLoop(const Recipe *region) {
  return region && (region->is(Op::Loop) || isInLoop(region->parent()));
}

} // namespace

VectorCost::VectorCost(const Lowered &lowered, bool &mayCombine) : lowered_(lowered) {
  SetVector<Recipe *> liveIns;
  for (const Recipe *recipe : recipesIn(lowered.plan.root()))
    for (Recipe *input : recipe->inputs())
      if (input->is(Op::LiveIn) && !input->constant())
        liveIns.insert(input);
  Sketch sketch(lowered.source.analyses.pass, map_to_vector(liveIns, std::mem_fn(&Recipe::type)));
  SmallVector<Value *> values;
  for (auto [input, parameter] : zip_equal(liveIns, sketch.function().args()))
    values.push_back(std::exchange(input->value, &parameter));
  const Emitted code = emitPlan(lowered.plan, &sketch.function().front(), {},
                                [](const Recipe &) { return nullptr; });
  for (auto [input, value] : zip_equal(liveIns, values))
    input->value = value;
  IRBuilder<> ir(code.end);
  Sketch::returnUsing(ir, code.values);
  tidy(sketch,
       filter_to_vector(make_pointer_range(std::as_const(sketch.function())),
                        [&](const BasicBlock *block) { return isInLoop(code.regions.at(block)); }),
       mayCombine);

  addUp(sketch.function(), code);
}

void VectorCost::addUp(const Function &function, const Emitted &code) {
  const Recipe *root = lowered_.plan.root();
  const bool hasOdds = !lowered_.chances.empty();
  MapVector<const Recipe *, SmallVector<Path, 3>> paths;
  SmallPtrSet<const Recipe *, 8> entered;
  for (const BasicBlock &block : function) {
    const Recipe *region = code.regions.at(&block);
    const Recipe *owner = region;
    ByOdds<double> frequency{1, 1, 1};
    for (; owner != root && !holdsLoop(*owner); owner = owner->parent())
      for (const Odds odds : allOdds)
        frequency[odds] *= frequencyOf(owner, odds);
    auto &own =
        paths.try_emplace(owner, hasOdds ? allOdds.size() : 1, Path(lowered_.target)).first->second;
    if (entered.insert(region).second && region != root) {
      if (region == owner)
        regions_[region->parent()].inner.push_back(region);
      else
        for (auto [odds, path] : zip(allOdds, own))
          path.addStall(mispredictionCycles * surprisesOf(region, odds, frequency[odds]));
    }
    for (const Instruction &instruction : block) {
      const Price price = priceOf(instruction, lowered_.target);
      regions_[owner].instructions += region->details.isRare ? 0 : price.instructions;
      regions_[owner].isPlain &= price.instructions <= 1 && price.busy[Price::Stall] == 0 &&
                                 !permutes(instruction) &&
                                 !isa<InsertElementInst, ExtractElementInst>(instruction);

      for (auto [odds, path] : zip(allOdds, own))
        path.add(instruction, price, frequency[odds]);
    }
  }
  for (const auto &[region, own] : paths) {
    ByOdds<Pace> &paces = regions_[region].pace;
    for (auto [pace, path] : zip(paces, own)) {
      pace = region->is(Op::Loop) ? path.repeated() : path.once();
      // A taken branch ends a fetch.
      pace.chain = std::max<double>(pace.chain, region->is(Op::Loop) &&
                                                    !region->body().back().operand(0)->constant());
    }
    if (!hasOdds)
      paces.fill(paces.front());
  }
}

double VectorCost::surprisesOf(const Recipe *region, Odds odds, double frequency) const {
  // With even odds in each lane, a test of all lanes seldom surprises.
  if (odds == Odds::Even && lowered_.chances.contains(region))
    return 0.2;
  return 2 * frequency * (1 - frequencyOf(region, odds));
}

double VectorCost::frequencyOf(const Recipe *region, Odds odds, unsigned innerLength) const {
  if (const auto known = lowered_.chances.find(region); known != lowered_.chances.end())
    return known->second[odds];
  if (!region->details.origin)
    return region->frequency;
  const Analyses &analyses = lowered_.source.analyses;
  const Loop &source = *analyses.loops.getLoopFor(region->details.origin->getParent());
  return region->frequency * expectedIterations(analyses.evolution, source, innerLength) /
         expectedIterations(analyses.evolution, source);
}

double VectorCost::innerCyclesOf(const Recipe *region, Odds odds, unsigned innerLength) const {
  double cycles = 0;
  for (const Recipe *inner : regions_.at(region).inner)
    cycles += cyclesOf(inner, odds, innerLength);
  return cycles;
}

bool VectorCost::isPlain(const Recipe *loop) const {
  return regions_.at(loop).isPlain && regions_.at(loop).inner.empty();
}

double VectorCost::instructionsIn(const Recipe *loop) const {
  double count = regions_.at(loop).instructions;
  for (const Recipe *inner : regions_.at(loop).inner)
    count += inner->details.isRare ? 0 : instructionsIn(inner);
  return count;
}

double VectorCost::cyclesOf(const Recipe *region, Odds odds, unsigned innerLength) const {
  if (region->details.isRare)
    return 0;
  const double passes = frequencyOf(region, odds, innerLength);
  // The way into a region, or past it, is a jump. A loop that cannot repeat needs none.
  const bool isStraight = !region->parent() || (region->is(Op::Loop) && passes <= 1);
  const double entry = region->is(Op::Loop) ? loopEntryCycles : 0.75;
  return (isStraight ? 0 : entry) + regions_.at(region).pace[odds].cyclesFor(passes) +
         passes * innerCyclesOf(region, odds, innerLength);
}

double VectorCost::steadyCyclesOf(const Recipe *loop, Odds odds, unsigned innerLength) const {
  return regions_.at(loop).pace[odds].cycles() + innerCyclesOf(loop, odds, innerLength);
}

} // namespace lanewise::vectorize
