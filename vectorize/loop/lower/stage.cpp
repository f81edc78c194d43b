// The loop of one stage: its counter, its partial last step, its exits and what it carries.
//
// In a stage of whole steps, an exit in any lane abandons the step before it has had an effect, and
// the next stage takes a closer look. In a masked stage, an exit switches off its lane and all
// later ones, and the others finish, unless the step's float flags must be taken back. Either way
// the scalar loop then runs the iteration that exits.
#include "vectorize/loop/lower/float_state.hpp"
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/step.hpp"
#include "vectorize/loop/lower/techniques.hpp"

using namespace llvm;

namespace lanewise::vectorize {

Recipe *Step::initial(const Recipe *cycle) const {
  const auto found =
      find_if(source.carried, [&](const Carried &value) { return value.recipe == cycle; });
  return start_.state[found - source.carried.begin()];
}

Recipe *Step::lastActive(ArrayRef<Recipe *> vectors) {
  if (!activeEnd_)
    return build.extract(vectors.back(), width - 1);
  return build.extract(build.concat(vectors), build.add(activeEnd_, -1));
}

void Step::finishWith(const Recipe *cycle, std::function<Recipe *()> finish) {
  afterLoop([this, cycle, finish = std::move(finish)] { setFinal(cycle, finish()); });
}

Recipe *Step::after(Recipe *phi) {
  Recipe *&result = results_[phi];
  if (!result) {
    Recipes values(earlyBreaks_, phi);
    values.push_back(phi->operand(1));
    result = build.result(loop_, values);
  }
  return result;
}

Recipes Step::after(ArrayRef<Recipe *> phis) {
  return map_to_vector<4>(phis, [&](Recipe *phi) { return after(phi); });
}

void Step::stopIfNoneActive() {
  build.breakIf(build.compare(CmpInst::ICMP_EQ, activeEnd_, activeBegin_));
  ++earlyBreaks_;
}

void Step::addExit(Recipe *exit) {
  Recipes lanes = eachPart([&](unsigned part) { return active(part, exit->operand(0)); });
  for (auto [pending, fresh] : zip(exiting_, lanes))
    fresh = build.either(pending, fresh);
  exiting_ = lanes;
  if (exit->details.code != LoopPlan::bailOut)
    note("early exit", loop_);
}

void Step::testExits() {
  if (exiting_.empty())
    return;
  // Lanes past an exit may be poison, and they share an integer with those that count.
  const auto frozen = [&](Recipe *mask) { return build.freeze(mask); };
  Recipes exiting = map_to_vector<4>(std::exchange(exiting_, {}), frozen);
  if (!isMasked || floatFlags_) {
    for (; exiting.size() > 1; exiting.truncate(exiting.size() / 2))
      for (size_t pair = 0; pair < exiting.size() / 2; ++pair)
        exiting[pair] = build.binary(Op::Or, exiting[2 * pair], exiting[2 * pair + 1]);
    Recipe *bits = build.maskBits(exiting.front());
    exited_ = isMasked ? nullptr : bits;
    const auto takeBack = [&] {
      restoreFloatFlags(build, floatFlags_);
      return Recipes();
    };
    if (floatFlags_)
      build.when(build.isNonZero(bits), {}, takeBack, /*frequency=*/0);
    build.breakIf(build.isNonZero(bits));
    ++earlyBreaks_;
    return;
  }
  Recipe *bits = build.resize(build.maskBits(build.concat(exiting)), std::max(64U, lanes()));
  Recipe *first = build.resize(build.intrinsic(Intrinsic::cttz, {bits, build.boolean(false)}), 64);
  activeEnd_ = build.intrinsic(Intrinsic::umin, {activeEnd_, first});
  exited_ = exited_ ? build.binary(Op::Or, exited_, build.isNonZero(bits)) : build.isNonZero(bits);
  active_.front() = build.binary(Op::And, active_.front(), firstLanes(activeEnd_, width));
}

void Step::lowerEffect(Recipe *recipe) {
  if (!exiting_.empty()) {
    testExits();
    if (isMasked)
      stopIfNoneActive();
  }
  if (const auto cycle = source.serialCycleOf.find(recipe); cycle != source.serialCycleOf.end())
    lowerSerial(*this, source.serialCycles[cycle->second]);
  else if (recipe->is(Op::Loop))
    lowerInnerLoop(*this, recipe);
  else if (recipe->is(Op::Load))
    lowerLoad(*this, recipe);
  else if (recipe->is(Op::Store))
    lowerStore(*this, recipe);
  else if (recipe->is(Op::Delay))
    lowerDelay(*this, recipe);
  else if (recipe->is(Op::Scan))
    lowerScan(*this, recipe);
  else if (recipe->is(Op::Compose))
    lowerComposition(*this, recipe);
  else if (!recipe->varying)
    lowerOnce(*this, recipe);
  else if (recipe->isDivision())
    lowerDivision(*this, recipe);
  else if (recipe->isRepair())
    lowerRepair(*this, recipe);
  else
    lowerCall(*this, recipe);
}

void Step::lowerBody(Recipe *region) {
  const Recipe *doneUpTo = nullptr;
  for (Recipe &recipe : region->body()) {
    if (!doneUpTo)
      doneUpTo = lowerBehindTest(&recipe);
    if (doneUpTo) {
      doneUpTo = doneUpTo == &recipe ? nullptr : doneUpTo;
      continue;
    }
    const auto cycle = source.serialCycleOf.find(&recipe);
    // These come with another recipe, or when they are asked for.
    const bool waits = cycle != source.serialCycleOf.end()
                           ? &recipe != source.serialCycles[cycle->second].front()
                           : recipe.isSpeculatable() ||
                                 is_contained({Op::Induction, Op::Member, Op::Before, Op::NearLimit,
                                               Op::Pick, Op::Phi, Op::Result, Op::Break},
                                              recipe.op());
    quiet->reach(&recipe);
    if (recipe.is(Op::Break) && region == source.body)
      addExit(&recipe);
    else if (!waits || (cycle == source.serialCycleOf.end() && isWideDivision(*this, recipe)))
      lowerEffect(&recipe);
    else if (cycle == source.serialCycleOf.end())
      lowerEstimate(*this, &recipe);
  }
}

Progress Step::lowerStage(Recipe *end, bool runsOnce) {
  loop_ = build.openLoop();
  iteration_ = done_ = runsOnce ? start_.done : carry(start_.done);
  if (isMasked)
    startPartialStep(end, /*reachesEnd=*/runsOnce && source.breaks().empty());
  if (flagRepairOf(source) == FlagRepair::AfterStep)
    floatFlags_ = readFloatFlags(build);
  lowerBody(source.body);
  quiet->reach(source.body);
  // With nothing after the exits, a step only searches.
  const bool onlySearches = !exiting_.empty() && earlyBreaks_ == 0 && afterLoop_.empty();
  const bool carriesMore = !exiting_.empty() && !afterLoop_.empty();
  testExits();
  if (isMasked && carriesMore)
    stopIfNoneActive();
  // An action may add another.
  for (size_t index = 0; index < atEnd_.size(); ++index) // NOLINT(modernize-loop-convert)
    std::exchange(atEnd_[index], nullptr)();

  Recipe *next = build.add(done_, lanes());
  Recipe *stops =
      isMasked ? build.compare(CmpInst::ICMP_UGE, next, end)
               : build.compare(CmpInst::ICMP_UGT, next, build.add(end, -std::int64_t{lanes()}));
  // To unroll the steps, LLVM must be able to count them.
  if (!isMasked && copiesOfStep(source, {width, parts}) > 1)
    stops = build.compare(CmpInst::ICMP_EQ, next,
                          build.add(start_.done, build.binary(Op::And, build.sub(end, start_.done),
                                                              -std::int64_t{lanes()})));
  if (isMasked && exited_)
    stops = build.binary(Op::Or, exited_, stops);
  Recipes reached(earlyBreaks_, done_);
  reached.push_back(isMasked ? build.add(iteration_, activeEnd_) : next);
  build.breakIf(runsOnce ? build.boolean(true) : stops);
  if (!runsOnce)
    done_->addOperand(next);
  build.close();

  Progress progress{build.result(loop_, reached), start_.state};
  stopsAtExit_ = !isMasked && !floatFlags_ && onlySearches && parts == 1;
  if (stopsAtExit_ && width > 1) {
    Recipe *bits = build.result(loop_, {exited_, build.integer(exited_->type(), 1)});
    progress.done =
        build.add(progress.done,
                  build.resize(build.intrinsic(Intrinsic::cttz, {bits, build.boolean(true)}), 64));
  }
  for (const auto &action : afterLoop_)
    action();
  for (auto [carried, state] : zip_equal(source.carried, progress.state))
    state = finalValues_.lookup_or(carried.recipe, state);
  return progress;
}

} // namespace lanewise::vectorize
