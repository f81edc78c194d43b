// The skeleton around the stages.
//
//     if (assumptions hold) {
//       a partial step            only to align the stores of a long loop
//       repeat {                  only if runs must be cut short
//         end = the next page boundary of a stream, or where a narrow accumulator could overflow
//         each stage in turn, up to end
//       }
//     }
//     the scalar loop, unless all is done
//
// Between stages every carried value is a scalar, so any stage can follow any other.
#include "vectorize/loop/lower/lowering.hpp"

#include "vectorize/analysis/guard.hpp"
#include "vectorize/loop/lower/float_state.hpp"
#include "vectorize/loop/lower/step.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/reshape/stretch.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Progress as one list, for phis and results: the iterations done, then the carried values.
Recipes flatten(const Progress &progress) {
  Recipes values{progress.done};
  append_range(values, progress.state);
  return values;
}

Progress unflatten(ArrayRef<Recipe *> values) {
  return {values.front(), Recipes(values.drop_front())};
}

class Skeleton {
public:
  explicit Skeleton(Lowered &lowered)
      : lowered_(lowered), source_(lowered.source), build_(lowered.build),
        iterations_(lowered.end = leastLimit()), hasExits_(!source_.exits().empty()),
        runLimit_(runLimitOf(source_)) {}

  void run() {
    Progress start{build_.index(0), {}};
    for (const Carried &carried : source_.carried)
      start.state.push_back(isLoaded(carried) ? build_.poison(carried.recipe->type())
                                              : lowered_.invariant(carried.recipe->operand(0)));

    const unsigned minimum = lowered_.candidate.minimumIterations * source_.fields;
    Recipe *isLong = iterations_ && (minimum > 1 || !source_.mayFinish || !source_.limits.empty())
                         ? build_.compare(CmpInst::ICMP_UGE, iterations_, minimum)
                         : nullptr;
    // The last value says whether the loop is finished. Where it is a constant, LLVM jumps straight
    // on.
    Recipes skipped = flatten(start);
    skipped.push_back(build_.boolean(false));
    lowered_.canRun = false;
    bool isOutcomeFixed = false;
    // A short loop is spared the guards.
    Recipes values = build_.when(isLong, skipped, [&] {
      return build_.when(guardAhead(), skipped, [&] {
        lowered_.canRun = true;
        Recipes end = lowerGuarded(start);
        end.push_back(isFinished(end.front()));
        isOutcomeFixed = end.back()->constant();
        return end;
      });
    });
    Recipe *finished = values.pop_back_val();
    yield(unflatten(values), isOutcomeFixed ? finished : isFinished(values.front()));
  }

private:
  static bool isLoaded(const Carried &carried) { return carried.initial->is(Op::Load); }

  Recipe *leastLimit() {
    Recipe *least = source_.iterations ? lowered_.plan.liveIn(source_.iterations) : nullptr;
    for (Recipe *limit : source_.limits) {
      // The limit of a value that no iteration uses may be poison, and must not spoil the others.
      limit = lowered_.invariant(limit);
      limit = limit->integer() ? limit : build_.freeze(limit);
      least = least ? build_.intrinsic(Intrinsic::umin, {least, limit}) : limit;
    }
    return source_.limits.empty() ? least : build_.mul(inSource(least), source_.fields);
  }

  Recipe *inSource(Recipe *iterations) {
    return build_.binary(Op::UDiv, iterations, source_.fields);
  }

  Recipe *noted(const Guard &tests) {
    for (const std::string_view technique : tests.techniques())
      lowered_.note(technique, tests.holds());
    return tests.holds();
  }

  /// Tests those of the assumptions that do not depend on which iterations run.
  Recipe *guard(ArrayRef<Assumption> assumptions) {
    Guard tests(build_, lowered_.candidate.stages.front().lanes());
    tests.addFixed(
        assumptions, [&](Recipe *value) { return lowered_.invariant(value); }, iterations_);
    return noted(tests);
  }

  /// Tests the others, for these iterations.
  Recipe *guard(ArrayRef<Assumption> assumptions, Recipe *first, Recipe *end) {
    Guard tests(build_, lowered_.candidate.stages.front().lanes());
    tests.addRanged(assumptions, first, end);
    return noted(tests);
  }

  Recipe *guardAhead(ArrayRef<Assumption> assumptions) {
    Recipe *holds = guard(assumptions);
    if (hasExits_ && none_of(source_.carried, isLoaded))
      return holds;
    return build_.both(
        holds, guard(assumptions, build_.index(0), hasExits_ ? build_.index(1) : iterations_));
  }

  /// A row of a nest needs its own test of overlap only if the rows as a whole do overlap.
  Recipe *guardAhead() {
    const SCEV *overlap =
        source_.stretch || hasExits_
            ? nullptr
            : overlapOfAllRows(source_.assumptions, source_.loop, source_.iterations,
                               lowered_.candidate.stages.front().lanes(),
                               source_.analyses.evolution);
    if (!overlap)
      return guardAhead(source_.assumptions);
    std::array<std::vector<Assumption>, 2> kinds;
    for (const Assumption &assumption : source_.assumptions)
      kinds[std::holds_alternative<assume::Apart>(assumption) ||
            std::holds_alternative<assume::Distant>(assumption)]
          .push_back(assumption);
    Recipe *overlaps = build_.freeze(
        build_.compare(CmpInst::ICMP_SGT, lowered_.plan.liveIn(overlap), build_.index(0)));
    const auto testRow = [&] {
      Recipe *holds = guardAhead(kinds[1]);
      return Recipes{holds ? holds : build_.boolean(true)};
    };
    Recipe *isApart =
        build_.when(overlaps, build_.boolean(true), testRow, /*frequency=*/0.05).front();
    return build_.both(isApart, guardAhead(kinds[0]));
  }

  Recipes lowerGuarded(Progress start) {
    for (auto [carried, state] : zip_equal(source_.carried, start.state))
      if (isLoaded(carried)) {
        // A view may read it later, when the loop has stored over it.
        lowered_.invariant(carried.initial);
        state = lowered_.invariant(carried.recipe->operand(0));
      }
    const auto lowerAll = [&] {
      const Progress first =
          lowered_.candidate.alignedAccess ? lowerHead(lowered_, start, iterations_) : start;
      const Progress last = needsRuns() ? lowerRuns(first) : lowerStages(first, iterations_);
      storeFinalValues(last);
      return unlessNaN(start, last);
    };
    return build_.when(guard(source_.lateAssumptions), flatten(start),
                       [&] { return withFlagRepair(lowered_, flatten(start), lowerAll); });
  }

  Recipes unlessNaN(const Progress &start, const Progress &last) {
    Recipe *fails = build_.boolean(false);
    for (const size_t index : source_.witnesses)
      fails = build_.binary(
          Op::Or, build_.compare(CmpInst::FCMP_UNO, last.state[index], last.state[index]), fails);
    return build_.rarely(fails, flatten(last), [&] { return flatten(start); });
  }

  bool needsRuns() const {
    const APInt *most = iterations_ ? iterations_->integer() : nullptr;
    return hasExits_ || (runLimit_ && !(most && most->ule(*runLimit_)));
  }

  /// Whether one step takes what a stage of `lanes` leaves: fewer iterations than that, or a step
  /// with an exit in it.
  bool fitsOneStep(const Stage &stage, unsigned lanes) const {
    return stage.masked ? lanes <= stage.lanes()
                        : lanes <= 2 * stage.lanes() && source_.breaks().empty();
  }

  Progress lowerStages(Progress progress, Recipe *end) {
    const std::uint64_t most =
        source_.iterations
            ? source_.analyses.evolution.getUnsignedRangeMax(source_.iterations).getLimitedValue()
            : UINT64_MAX;
    std::optional<unsigned> bound;
    // Whether the last stage, if it left a whole step, is at the iteration that exits.
    bool isAtExit = false;
    for (const Stage &stage : lowered_.candidate.stages) {
      Recipe *left = build_.sub(end, progress.done);
      Recipe *enters = build_.compare(CmpInst::ICMP_UGE, left, stage.masked ? 1 : stage.lanes());
      if (!bound && stage.masked)
        enters = nullptr;
      if (isAtExit)
        enters = build_.both(enters, build_.compare(CmpInst::ICMP_ULT, left, *bound));
      const bool runsOnce = (bound && fitsOneStep(stage, *bound)) || most <= stage.lanes();
      Recipe *&loop = lowered_.stageLoops.emplace_back();
      Progress next = unflatten(build_.when(enters, flatten(progress), [&] {
        Step step(lowered_, stage, progress);
        const Progress after = step.lowerStage(end, runsOnce);
        loop = step.loop();
        isAtExit = step.stopsAtExit();
        return flatten(after);
      }));
      if (source_.breaks().empty())
        next.done = stage.isTotal()
                        ? end
                        : build_.sub(end, build_.binary(Op::And, left, stage.lanes() - 1));
      progress = next;
      bound = stage.lanes();
    }
    return progress;
  }

  /// How many iterations from `done` on keep a stream within the page that the first one touches.
  Recipe *iterationsInPage(const Stream &stream, Recipe *done) {
    constexpr std::int64_t lastByte = TargetDescription::pageBytes - 1;
    Recipe *first = build_.add(lowered_.plan.liveIn(stream.start), build_.mul(done, stream.stride));
    Recipe *pageEnd = build_.binary(Op::Or, build_.add(first, stream.bytes - 1), lastByte);
    Recipe *above =
        build_.sub(build_.add(pageEnd, 1), build_.add(first, lowered_.plan.liveIn(stream.span)));
    Recipe *room = stream.stride > 0 ? above : build_.binary(Op::And, first, lastByte);
    Recipe *count = stream.stride == 0
                        ? build_.index(-1)
                        : build_.add(build_.binary(Op::UDiv, room, std::abs(stream.stride)), 1);
    // A single lane reads nothing that scalar code does not.
    if (constantOf(stream.span) != stream.bytes)
      count =
          build_.select(build_.compare(CmpInst::ICMP_ULE, above, lastByte), count, build_.index(1));
    return count;
  }

  Recipe *endOfRun(Recipe *done) {
    const auto moves = [](const Stream &stream) { return stream.stride != 0; };
    Recipe *length = iterations_ ? build_.sub(iterations_, done) : nullptr;
    const auto limitTo = [&](Recipe *limit) {
      length = length ? build_.intrinsic(Intrinsic::umin, {length, limit}) : limit;
    };
    for (const Stream &stream : source_.streams)
      limitTo(iterationsInPage(stream, done));
    // Guards need a range, even where the loop has no bound.
    constexpr unsigned longestRun = TargetDescription::pageBytes;
    if (runLimit_ || none_of(source_.streams, moves))
      limitTo(build_.index(hasExits_ ? std::min(runLimit_.value_or(longestRun), longestRun)
                                     : *runLimit_));
    return build_.add(done, length);
  }

  Progress lowerRuns(const Progress &start) {
    Recipe *loop = build_.openLoop();
    Recipes phis;
    for (Recipe *initial : flatten(start))
      phis.push_back(build_.phi(loop, initial));
    const Progress before = unflatten(phis);
    Recipe *end = endOfRun(before.done);
    Recipe *holds = hasExits_ ? guard(source_.assumptions, before.done, end) : nullptr;
    Recipes values = build_.when(holds, phis, [&] {
      return withFlagRepairOfRun(lowered_, phis, end,
                                 [&] { return flatten(lowerStages(before, end)); });
    });
    Recipe *stops = build_.compare(CmpInst::ICMP_NE, values.front(), end);
    if (iterations_)
      stops = build_.either(stops, build_.compare(CmpInst::ICMP_EQ, end, iterations_));
    build_.breakIf(stops);
    build_.close();
    for (auto [phi, value] : zip_equal(phis, values)) {
      phi->addOperand(value);
      value = build_.result(loop, {value});
    }
    return unflatten(values);
  }

  void storeFinalValues(const Progress &progress) {
    if (source_.finalStores.empty())
      return;
    build_.when(build_.isNonZero(progress.done), {}, [&] {
      for (const FinalStore &store : source_.finalStores) {
        Recipe *value = resumed(store.carried, progress);
        Recipe *initial = lowered_.invariant(source_.carried[store.carried].initial);
        build_.when(store.onlyIfChanged ? build_.differs(value, initial) : nullptr, {}, [&] {
          build_.store(lowered_.invariant(store.address), value, nullptr, {.origin = store.origin});
          return Recipes();
        });
      }
      return Recipes();
    });
  }

  /// The carried value that the scalar loop starts from.
  Recipe *resumed(size_t index, const Progress &progress) {
    const Carried &carried = source_.carried[index];
    Recipe *state = carried.recipe->is(Op::Induction)
                        ? inductionAt(lowered_, carried.recipe, progress.done)
                        : progress.state[index];
    if (!carried.view.compute)
      return state;
    View view = carried.view;
    for (Recipe *&value : view.fixed)
      value = lowered_.invariant(value);
    // Where a guard fails, the view may not give the initial value back.
    return build_.select(build_.isNonZero(progress.done), view.of(build_, state),
                         lowered_.invariant(carried.initial));
  }

  Recipe *isFinished(Recipe *done) {
    if (!source_.mayFinish)
      return build_.boolean(false);
    Recipe *all = lowered_.plan.liveIn(source_.iterations);
    return done == all ? build_.boolean(true) : build_.compare(CmpInst::ICMP_EQ, done, all);
  }

  void yield(const Progress &end, Recipe *finished) {
    Recipes values{finished};
    for (const auto &[index, carried] : enumerate(source_.carried))
      if (carried.phi)
        values.push_back(resumed(index, end));
    if (source_.stretch && source_.stretch->repeats)
      values.append({inSource(end.done), inSource(build_.sub(iterations_, end.done))});
    build_.yield(values);
  }

  Lowered &lowered_;
  const LoopPlan &source_;
  Builder &build_;
  Recipe *iterations_;
  bool hasExits_;
  std::optional<unsigned> runLimit_;
};

/// A lane of a plain load is cheaper to load than to extract.
void loadLanesDirectly(Lowered &lowered) {
  Builder &build = lowered.build;
  for (Recipe *extract : recipesIn(lowered.plan.root())) {
    if (!extract->is(Op::Extract) || !extract->operand(1)->integer())
      continue;
    Recipe *load = extract->operand(0);
    if (!load->is(Op::Load) || load->mask() || load->details.readsAhead ||
        load->operand(0)->type()->isVectorTy())
      continue;
    build.moveBefore(load);
    Recipe *address = build.offset(load->operand(0), extract->operand(1), load->bits() / 8);
    extract->replaceAllUsesWith(build.load(extract->type(), address, nullptr, load->details));
  }
}

} // namespace

Lowered::Lowered(const LoopPlan &source, Candidate candidate)
    : source(source), target(source.analyses.target), candidate(std::move(candidate)),
      plan(source.plan.context()), build(plan, source.analyses.layout) {
  // The scalar loop cannot start in the middle of its fields.
  auto &stages = this->candidate.stages;
  if (source.fields > 1 && !stages.back().isTotal() &&
      (stages.back().lanes() % source.fields != 0 || this->candidate.alignedAccess))
    stages.push_back({1});
}

Recipe *Lowered::invariant(Recipe *recipe) {
  if (recipe->is(Op::LiveIn))
    return recipe->value ? plan.liveIn(recipe->value) : plan.liveIn(recipe->expression);
  if (Recipe *known = invariants_.lookup(recipe); known && build.isInScope(known))
    return known;
  Recipes operands;
  for (Recipe *operand : recipe->operands())
    operands.push_back(invariant(operand));
  return invariants_[recipe] = build.make(recipe->op(), recipe->type(), operands, recipe->details);
}

std::vector<std::string> Lowered::techniques() const {
  std::vector<std::string> names(source.techniques.begin(), source.techniques.end());
  for (const auto &[technique, witness] : notes_)
    if (witness && witness->parent() && !is_contained(names, technique))
      names.emplace_back(technique);
  return names;
}

unsigned Lowered::expect(unsigned iterations) {
  for (auto [stage, loop] : zip(candidate.stages, stageLoops)) {
    const unsigned steps =
        stage.masked ? divideCeil(iterations, stage.lanes()) : iterations / stage.lanes();
    iterations -= std::min(iterations, steps * stage.lanes());
    if (!loop || !loop->parent())
      continue;
    loop->frequency = steps;
    if (Recipe *entry = loop->parent(); entry->is(Op::If) && entry != plan.root())
      entry->frequency = steps > 0 ? 1 : 0;
  }
  return iterations;
}

std::unique_ptr<Lowered> lowerLoop(const LoopPlan &source, const Candidate &candidate) {
  auto lowered = std::make_unique<Lowered>(source, candidate);
  Skeleton(*lowered).run();
  loadLanesDirectly(*lowered);
  lowered->plan.prune();
  return lowered;
}

} // namespace lanewise::vectorize
