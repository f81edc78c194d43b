// Superword-level parallelism: scalar operations that are alike become the lanes of one vector
// operation.
//
//     c[0] = a[0] + b[1];  c[1] = a[1] - b[0];   =>   c[0..1] = a[0..1] +- swap(b[0..1])
//
// From a seed it grows a pack graph, narrows it, orders its lanes, and drafts the code. It does so
// under a few strategies, and commits the draft that gains most, if any gains. Each lane computes
// just what its scalar did, and no access moves past one that may touch the same bytes.
#include "vectorize/block/slp/slp_vectorizer.hpp"

#include "vectorize/block/lanes/straight_line.hpp"
#include "vectorize/block/slp/folds.hpp"
#include "vectorize/block/slp/ordering.hpp"
#include "vectorize/block/slp/seed.hpp"
#include "vectorize/block/slp/trial.hpp"
#include "vectorize/cost/pace.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// The budget, in lanes looked at and instructions walked past.
constexpr long budgetPerInstruction = 400;

struct Outcome {
  /// Tells whether this is still the open draft.
  unsigned number = 0;
  Strategy strategy;
  /// Nothing if memory forbids the draft.
  std::optional<double> gain;
  Choices choices;
  SmallVector<unsigned, 3> narrowSizes;
  /// Whether the draft has no shuffle, insert or extract, which another slicing might spare.
  bool isTidy = false;
  /// The users of packed scalars that are not packed themselves.
  SmallVector<Instruction *, 8> shared;
  /// The long reductions of which each would be just one lane.
  SmallVector<Seed *, 8> swallowed;
  RewriteRemark remark;

  bool beats(const Outcome &other) const {
    return gain && (!other.gain || *gain > *other.gain + Draft::tolerance);
  }
  bool pays() const { return gain > 0; }
};

void describe(const Pack &pack, RewriteRemark &remark) {
  const auto has = [&](auto test) { return any_of(pack.slots, test); };
  if (pack.state.alternate())
    remark.addTechnique("alternate operations");
  if (has([](const Slot &slot) { return slot.form != Slot::Form::Same; }))
    remark.addTechnique("common form");
  if (pack.narrowBits)
    remark.addTechnique("narrowing");
  if (pack.kind == Pack::Kind::PairSum)
    remark.addTechnique("pairwise multiply-add");
  if (pack.kind == Pack::Kind::Phi)
    remark.addTechnique("vector variable");
  if (!isPowerOf2_64(pack.slots.size()))
    remark.addTechnique("partial vector");
}

class SlpVectorizer {
public:
  SlpVectorizer(Draft &draft, const PassContext &pass, long budget)
      : pass_(pass), budget_(budget), draft_(draft), memory_(draft, pass.get<AAManager>(), budget_),
        scheduler_(draft, memory_, budget_), windows_(draft, memory_),
        work_{draft, memory_, scheduler_, ranges_, pass.setup.options.vectorMath, budget_},
        remarks_(pass.remarks.rewrites) {}

  void run(ArrayRef<BasicBlock *> blocks, const Versions &versions) {
    memory_.assumeApart(versions.guarded);
    fallbacks_.insert_range(versions.fallbacks);
    for (const Instruction *access : make_first_range(versions.guarded))
      guardedBlocks_.insert(access->getParent());
    for (BasicBlock *block : blocks) {
      if (const Seeds chains = findStoreChains(*block, memory_, draft_.target()); !chains.empty())
        vectorizeAll(chains, findReductions(*block));
      vectorizeAll(findInsertChains(*block));
      vectorizeAll(findReductions(*block));
    }
    // Most phis that are worth packing have been reached from their users by now.
    for (BasicBlock *block : blocks)
      vectorizeAll(findPhiGroups(*block));
  }

private:
  static bool isAlive(const Seed &seed) { return none_of(seed.members(), Draft::isGone); }

  /// The partners are packed only together with a seed.
  void vectorizeAll(const Seeds &seeds, const Seeds &partners = {}) {
    chains_.clear();
    for (const auto &seed : concat<const std::unique_ptr<Seed>>(seeds, partners))
      for (const Instruction *member : seed->members())
        if (!isa<PHINode, InsertElementInst>(member))
          chains_[member] = seed.get();
    for (const auto &seed : seeds) {
      if (isSpent_ || !isAlive(*seed))
        continue;
      RewriteRemark refusal = remarkOn(*seed);
      const Outcome outcome = vectorize(*seed, /*isPart=*/false);
      isSpent_ = budget_ <= 0;
      if (isSpent_) {
        refusal.refuseForBudget();
      } else if (!isAlive(*seed) || seed->isTile() || !isa<StoreInst>(seed->members().front()) ||
                 fallbacks_.contains(seed->members().front()->getParent())) {
        // Most sums and variables were never meant to be vectors, so only stores get a refusal.
        continue;
      } else if (outcome.gain) {
        refusal.code = "unprofitable";
        refusal.reason = "vector code would be no faster";
      } else {
        refusal.code = "dependence";
        refusal.reason = "an access between the stores may touch the same memory";
        refusal.hint = "declare the pointers restrict, or load every value before the first store";
      }
      remarks_.push_back(std::move(refusal));
    }
  }

  static RewriteRemark remarkOn(const Seed &seed) {
    return RewriteRemark::at(*seed.members().front(), "slp", seed.describe());
  }

  Outcome vectorize(Seed &seed, bool isPart) {
    SmallVector<Seed *, 4> seeds{&seed};
    Outcome best = search(seeds, isPart);
    if (auto together = isPart ? seeds : withSharers(seed, best); together.size() > 1) {
      Outcome joint = search(together, isPart);
      if (joint.beats(best) && joint.pays()) {
        best = std::move(joint);
        seeds = std::move(together);
      }
    }
    if (best.pays() && !isPart && gainMoreAlone(best)) {
      for (Seed *inner : best.swallowed) {
        chains_.erase(inner->members().front());
        if (budget_ > 0 && isAlive(*inner))
          vectorize(*inner, /*isPart=*/false);
      }
      return budget_ > 0 && isAlive(seed) ? vectorize(seed, isPart) : best;
    }
    if (best.pays() && commit(seeds, best))
      return best;
    draft_.undo();
    for (const auto &part : seed.split())
      if (budget_ > 0 && isAlive(*part))
        vectorize(*part, /*isPart=*/true);
    return best;
  }

  /// The reductions are alike, since they fit in one pack, so one of them speaks for all.
  bool gainMoreAlone(const Outcome &outer) {
    if (outer.swallowed.empty())
      return false;
    const Outcome alone = search(outer.swallowed.front(), /*isPart=*/false);
    draft_.undo();
    ++attempts_;
    return alone.pays() && *alone.gain * static_cast<double>(outer.swallowed.size()) > *outer.gain;
  }

  bool commit(ArrayRef<Seed *> seeds, const Outcome &best) {
    // The search has paid for this, and must not be cut short now.
    const long left = std::exchange(budget_, std::numeric_limits<int>::max());
    const Outcome outcome = best.number == attempts_ ? best : attempt(seeds, best.strategy);
    budget_ = left;
    if (!outcome.pays() || slowsLoop(*seeds.front()))
      return false;
    const Draft::Balance balance = draft_.balance();
    for (const Seed *seed : seeds) {
      if (seed != seeds.front() && !balance.dead.contains(seed->members().front()))
        continue;
      RewriteRemark &remark = remarks_.emplace_back(remarkOn(*seed));
      remark.width = outcome.remark.width;
      remark.techniques = outcome.remark.techniques;
      if (seed->isTile())
        remark.addTechnique("several rows");
      if (guardedBlocks_.contains(seed->members().front()->getParent()))
        remark.addTechnique("alias guard");
    }
    draft_.commit();
    return true;
  }

  /// Weights know nothing of latency, so this asks whether the open draft lengthens a recurrence.
  bool slowsLoop(const Seed &seed) {
    Loop *loop = draft_.loops().getLoopFor(seed.members().front()->getParent());
    if (!loop || !loop->isInnermost())
      return false;
    const auto paceWithout = [&](const auto &gone) {
      budget_ -= instructionsIn(*loop);
      return paceOf(*loop, draft_.loops(), pass_.get<ScalarEvolutionAnalysis>(), draft_.target(),
                    [&](const Instruction &instruction) {
                      return gone.contains(const_cast<Instruction *>(&instruction));
                    })[Odds::Even];
    };
    const Pace packed = paceWithout(draft_.balance().dead);
    if (packed.chain <= packed.busy)
      return false;
    double before = 0;
    draft_.asBefore([&] {
      before = paceWithout(SetVector<Instruction *>(from_range, draft_.createdSince({}))).cycles();
    });
    return packed.cycles() > before;
  }

  /// Chains that share work may pay together and not alone.
  SmallVector<Seed *, 4> withSharers(Seed &seed, const Outcome &alone) const {
    constexpr size_t maxSeeds = 16;
    constexpr size_t maxReach = 1024;
    SmallSetVector<Seed *, 4> seeds;
    seeds.insert(&seed);
    SmallSetVector<Instruction *, 32> reached(from_range, alone.shared);
    for (size_t next = 0; next < reached.size() && next < maxReach && seeds.size() < maxSeeds;
         ++next) {
      if (Seed *other = chains_.lookup(reached[next]);
          other && isAlive(*other) && !is_contained(seed.members(), reached[next]))
        seeds.insert(other);
      if (!Draft::isGone(reached[next]))
        for (User *user : reached[next]->users())
          reached.insert(cast<Instruction>(user));
    }
    return {seeds.begin(), seeds.end()};
  }

  /// Settles one choice after another.
  Outcome search(ArrayRef<Seed *> seeds, bool isPart) {
    Outcome best = attempt(seeds, {});
    const auto consider = [&](Strategy strategy) {
      if (budget_ <= 0)
        return;
      Outcome outcome = attempt(seeds, strategy);
      if (outcome.beats(best))
        best = std::move(outcome);
    };
    const auto refine = [&] {
      const Strategy plain = best.strategy;
      const Choices choices = best.choices;
      for (const unsigned bits : SmallVector<unsigned, 3>(best.narrowSizes))
        consider({plain.slice, false, false, bits});
      if (choices.pairs)
        consider({plain.slice, false, true, 16});
      if (Strategy gapped = best.strategy; choices.gaps) {
        gapped.leavesGaps = true;
        consider(gapped);
      }
      if (Strategy pooled = best.strategy; choices.pools && !best.isTidy) {
        pooled.pools = true;
        consider(pooled);
      }
    };
    refine();
    if (isPart || (best.isTidy && best.pays()))
      return best;
    const Strategy whole = best.strategy;
    for (const unsigned slice : seeds.front()->slices(draft_.target()))
      consider({slice, whole.leavesGaps, whole.sumsPairs, whole.narrowBits});
    if (best.strategy.slice && !whole.narrowBits)
      refine();
    return best;
  }

  /// Leaves the draft of this strategy open.
  Outcome attempt(ArrayRef<Seed *> seeds, const Strategy &strategy) {
    draft_.undo();
    Outcome outcome{.number = ++attempts_, .strategy = strategy};
    PackGraph graph;
    if (!all_of(seeds,
                [&](Seed *seed) { return seed->plant(graph, strategy, work_, outcome.choices); }))
      return outcome;
    const Choices met = grow(graph, strategy, work_);
    outcome.choices.gaps = met.gaps;
    outcome.choices.pools = met.pools;
    outcome.choices.pairs |= met.pairs;
    outcome.narrowSizes = narrowSizes(graph);
    if (strategy.narrowBits)
      narrow(graph, strategy.narrowBits, ranges_);
    orderLanes(graph, work_);

    const Draft::Mark packed = draft_.mark();
    Outcome cut = outcome;
    if (!emit(graph, seeds, outcome))
      return outcome;
    draft_.undo(packed);
    emit(graph, seeds, cut);
    if (!outcome.beats(cut)) {
      // With the seeds that share them, the packs that were cut may pay.
      cut.shared = outcome.shared;
      return cut;
    }
    draft_.undo(packed);
    for (Pack &pack : graph.packs)
      pack.isCut = false;
    emit(graph, seeds, outcome);
    return outcome;
  }

  /// Drafts the graph and judges it. Returns whether it has marked packs as better cut.
  bool emit(PackGraph &graph, ArrayRef<Seed *> seeds, Outcome &outcome) {
    Emission emission(graph, work_, windows_);
    if (!all_of(seeds, [&](Seed *seed) { return seed->harvest(emission, work_); })) {
      outcome.gain = -std::numeric_limits<double>::infinity();
      return false;
    }
    emission.serveOutsiders();
    if (!all_of(seeds, [&](const Seed *seed) { return seed->isSafe(work_); }))
      return false;
    const Draft::Balance balance = draft_.balance();
    budget_ -= balance.dead.size();
    bool carries = false;
    for (const Pack *pack : emission.schedule()) {
      describe(*pack, outcome.remark);
      carries |= pack->kind == Pack::Kind::Phi &&
                 draft_.loops().isLoopHeader(pack->state.main()->getParent());
    }
    outcome.shared.assign(emission.outsiders().begin(), emission.outsiders().end());
    outcome.swallowed.clear();
    for (const Instruction *gone : balance.dead)
      if (Seed *inner = chains_.lookup(gone);
          inner && inner->isLong() && !is_contained(seeds, inner))
        outcome.swallowed.push_back(inner);
    double moves = 0;
    for (Instruction *instruction : draft_.createdSince({})) {
      if (balance.dead.contains(instruction))
        continue;
      moves += isMove(instruction) ? draft_.weigh(*instruction) : 0;
      if (!isMove(instruction))
        outcome.remark.width = std::max(
            outcome.remark.width,
            widthOf(isa<StoreInst>(instruction) ? instruction->getOperand(0) : instruction));
    }
    outcome.isTidy = moves == 0;
    // The model is rough, and in a loop's recurrence a move also delays the next iteration.
    constexpr double doubt = 0.05;
    outcome.gain =
        balance.gain() - doubt * balance.saved - (carries ? moves : 0) - Draft::tolerance;
    return emission.cutLosses(balance);
  }

  const PassContext &pass_;
  long budget_;
  Draft &draft_;
  Memory memory_;
  Scheduler scheduler_;
  Windows windows_;
  Ranges ranges_;
  Workspace work_;
  std::vector<RewriteRemark> &remarks_;
  DenseMap<const Instruction *, Seed *> chains_;
  SmallPtrSet<const BasicBlock *, 4> guardedBlocks_;
  SmallPtrSet<const BasicBlock *, 4> fallbacks_;
  unsigned attempts_ = 0;
  bool isSpent_ = false;
};

} // namespace

bool isOpenToPacking(const Loop *loop) {
  if (loop && getBooleanLoopAttribute(loop, packedTag))
    return true;
  while (loop && !getBooleanLoopAttribute(loop, vectorizedTag))
    loop = loop->getParentLoop();
  return loop == nullptr;
}

PreservedAnalyses packBlocks(const PassContext &pass, const Versions &versions) {
  // First for the loop vectorizer's folds, whose lanes would look like seeds.
  bool isChanged = foldOnce(pass);
  for (BasicBlock &block : pass.function)
    isChanged |=
        isOpenToPacking(pass.get<LoopAnalysis>().getLoopFor(&block)) && respellExtensions(block);
  if (isChanged)
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
  const PreservedAnalyses preserved = rewriteBlocks(pass, [&](Draft &draft, Blocks blocks) {
    erase_if(blocks, [&](const BasicBlock *block) {
      return !isOpenToPacking(draft.loops().getLoopFor(block));
    });
    SlpVectorizer(draft, pass, budgetFor(blocks, budgetPerInstruction)).run(blocks, versions);
  });
  isChanged |= !preserved.areAllPreserved() && foldOnce(pass);
  return isChanged ? PreservedAnalyses::none() : preserved;
}

} // namespace lanewise::vectorize::slp
