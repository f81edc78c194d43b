// To find the lane that exits, a step tests all of its lanes, including some that scalar code never
// reaches. A trip count does not prove that their memory exists. What does is that scalar code
// reads the same page: so a load must be one that its first active lane really makes, and lowering
// ends each run of steps where any such load would cross into another page.
//
// That first lane is real if no exit that is still untested can fire in a lane before it. So an
// exit that is scheduled after the load must fire only where the load runs, and must follow it in
// the source.
#include "vectorize/analysis/read_ahead.hpp"

#include "vectorize/analysis/shapes.hpp"
#include "vectorize/plan/masks.hpp"
#include "vectorize/report/call_hint.hpp"
#include "vectorize/target/vector_math.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class ReadAheadCheck {
public:
  ReadAheadCheck(LoopPlan &plan, const SourceOrder &order) : plan_(plan), order_(order) {}

  Error check(Recipe *recipe, ArrayRef<Recipe *> laterExits) {
    if (recipe->is(Op::Loop)) {
      if (!isReal(recipe, laterExits) || !isBounded(recipe) ||
          (recipe->mask() && recipe->mask()->varying))
        return refuse(Refusal::UnsafeReadAhead,
                      "its exit depends on an inner loop that cannot run ahead",
                      "give the inner loop a bound that the outer loop does not change");
      for (Recipe &inner : recipe->body())
        if (Error error = check(&inner, {}))
          return error;
      return Error::success();
    }
    if (recipe->is(Op::Load))
      return checkLoad(recipe, laterExits);
    if (isHarmless(recipe) ||
        (!recipe->varying && recipe->parent() == plan_.body && isReal(recipe, laterExits)))
      return Error::success();
    return refuse(Refusal::UnsafeReadAhead,
                  "its exit depends on the " + Twine(infoOf(recipe->op()).name) +
                      onLine(recipe->details.origin) + ", which must not run past that exit",
                  hintOnRisk(*recipe));
  }

private:
  static std::string hintOnRisk(const Recipe &recipe) {
    if (recipe.is(Op::Call))
      return hintOn(*cast<CallBase>(recipe.details.origin));
    return recipe.isDivision()
               ? "test a product in place of the quotient, or divide 32-bit integers"
               : "find the end in a loop of its own first, from the values that it would store";
  }

  bool isHarmless(const Recipe *recipe) const {
    if (recipe->is(Op::Call)) {
      const auto *call = cast<CallBase>(recipe->details.origin);
      return isSafeToSpeculativelyExecute(call) || isComplexArithmetic(*call) ||
             !mathFunctionOf(*call).empty();
    }
    // These become floating-point divisions or multiplications, which do not trap.
    if (recipe->isDivision() && recipe->varying && recipe->bits() <= 32)
      return !plan_.serialCycleOf.contains(recipe) || recipe->isSpeculatable();
    return !recipe->is(Op::Store) && (!recipe->isDivision() || recipe->isSpeculatable());
  }

  /// Whether the inner loop ends whatever its lanes hold.
  bool isBounded(const Recipe *loop) const {
    ScalarEvolution &evolution = plan_.analyses.evolution;
    const Loop *source = plan_.analyses.loops.getLoopFor(loop->details.origin->getParent());
    return loop->parent() == plan_.body &&
           AffineAnalysis(evolution, plan_.loop)
               .isAvailable(evolution.getSymbolicMaxBackedgeTakenCount(source));
  }

  bool isReal(Recipe *recipe, ArrayRef<Recipe *> laterExits) const {
    return all_of(laterExits, [&](Recipe *exit) {
      return order_.at(recipe) < order_.at(exit) && implies(exit->operand(0), recipe->mask());
    });
  }

  Error checkLoad(Recipe *load, ArrayRef<Recipe *> laterExits) {
    const bool isNested = load->parent() != plan_.body;
    if (const auto table = tableOf(plan_, load); table && table->boundsIndex && !isNested)
      return Error::success();
    const std::string subject = "its exit depends on the load" + onLine(load->details.origin);
    if (!isReal(load, laterExits) || (isNested && load->mask()))
      return refuse(Refusal::UnsafeReadAhead, subject + ", which only some iterations make",
                    "load the value in every iteration, before the first exit");
    if (!isNested && !load->operand(0)->varying)
      return Error::success();

    ScalarEvolution &evolution = plan_.analyses.evolution;
    const Access &access = plan_.accesses[load];
    const auto stride = access.affine ? constantOf(access.affine->stride) : std::nullopt;
    const auto ascends = [](const Affine::Term &term) {
      return constantOf(term.step).value_or(0) > 0;
    };
    constexpr unsigned maxStride = 64;
    if (!stride || std::abs(*stride) > maxStride || !access.footprint ||
        access.footprint->lowStride != access.footprint->highStride ||
        !all_of(access.affine->inner, ascends) || plan_.serialCycleOf.contains(load))
      return refuse(
          Refusal::UnsafeReadAhead,
          subject + ", whose address may be invalid in iterations past that exit",
          "state the size of the array, as in table[static 256], and keep the index within it");
    if (!plan_.analyses.options.readAhead)
      return refuse(Refusal::UnsafeReadAhead, subject + ", and reading ahead is switched off",
                    "set read-ahead=on");
    load->details.readsAhead = true;
    const Stream stream{access.footprint->low, *stride, access.bytes,
                        evolution.getMinusSCEV(access.footprint->high, access.footprint->low)};
    if (isNested || load->mask() || !joinsStream(stream, laterExits.size()))
      plan_.streams.push_back(stream);
    return Error::success();
  }

  /// Of two loads that every iteration makes between the same exits, as of x[i - 1] and x[i], the
  /// one behind stays in the pages of their first lanes. So only the one in front ends runs.
  bool joinsStream(const Stream &stream, size_t laterExits) {
    constexpr std::int64_t nearby = 64;
    for (const auto &[position, exits] : leaders_) {
      Stream &leader = plan_.streams[position];
      const auto lead =
          constantOf(plan_.analyses.evolution.getMinusSCEV(stream.start, leader.start));
      if (exits != laterExits || leader.stride != stream.stride || leader.span != stream.span ||
          !lead || std::abs(*lead) > nearby)
        continue;
      if (*lead * stream.stride > 0)
        leader = stream;
      return true;
    }
    leaders_.emplace_back(plan_.streams.size(), laterExits);
    return false;
  }

  LoopPlan &plan_;
  const SourceOrder &order_;
  /// The positions of the streams that others may join, and how many exits follow each.
  SmallVector<std::pair<size_t, size_t>, 2> leaders_;
};

} // namespace

Error checkReadAhead(LoopPlan &plan, const SourceOrder &sourceOrder) {
  const Recipes exits = plan.exits();
  const Recipes breaks = plan.breaks();
  ArrayRef<Recipe *> laterExits = exits;
  ArrayRef<Recipe *> laterBreaks = breaks;
  ReadAheadCheck check(plan, sourceOrder);
  for (Recipe &recipe : plan.body->body()) {
    if (recipe.is(Op::Break)) {
      laterExits = laterExits.drop_front(laterExits.empty() ? 0 : 1);
      laterBreaks = laterBreaks.drop_front();
    } else if (!laterExits.empty()) {
      if (Error error = check.check(&recipe, laterExits))
        return error;
    } else if (!laterBreaks.empty() && (recipe.is(Op::Store) || recipe.is(Op::Loop))) {
      return refuse(Refusal::Recurrence, "a NaN would restart its minimum or maximum",
                    "write it as x < best ? x : best, so that a NaN never wins");
    }
  }
  return Error::success();
}

} // namespace lanewise::vectorize
