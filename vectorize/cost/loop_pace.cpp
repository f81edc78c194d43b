// The pace of a loop of the IR: which way its branches go, and what it carries through memory.
#include "vectorize/cost/pace.hpp"

#include "vectorize/loop/scalar_ir.hpp"
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class LoopWalk {
public:
  LoopWalk(Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution,
           const TargetDescription &target, function_ref<bool(const Instruction &)> isGone)
      : loop_(loop), loops_(loops), evolution_(evolution), target_(target) {
    LoopBlocksRPO order(&loop);
    order.perform(&loops);
    for (BasicBlock *block : order) {
      const Loop *home = loops.getLoopFor(block);
      if (home != &loop && (home->getParentLoop() != &loop || home->getHeader() != block))
        continue;
      positions_[block] = nodes_.size();
      Node &node = nodes_.emplace_back(Node{block});
      for (Instruction &instruction : *block)
        if (home == &loop && !(isGone && isGone(instruction)))
          addTo(node, instruction);
    }
    for (Node &node : reverse(nodes_))
      lookAhead(node);
    findReloads();
  }

  bool branchesOnData() const {
    return any_of(nodes_, [&](const Node &node) { return branchesOnData(node); });
  }

  Pace paceUnder(Odds odds) const {
    // LLVM unrolls such a loop, which shares its counters and its branch among the copies.
    const bool isUnrolled = loop_.isInnermost() && loop_.getExitingBlock() &&
                            evolution_.hasLoopInvariantBackedgeTakenCount(&loop_) &&
                            !(hasUnrollTransformation(&loop_) & TM_Disable);
    Path path(target_);
    std::vector<double> frequencies(nodes_.size());
    frequencies.front() = 1;
    for (const auto &[position, node] : enumerate(nodes_)) {
      const double frequency = frequencies[position];
      for (auto [instruction, price] : node.work) {
        SmallVector<const Value *, 2> stores;
        for (const Reload &reload : reloads_)
          if (reload.load == instruction && reload.later == 0) {
            stores.push_back(reload.store);
            price.latency = std::max(price.latency, reload.cycles);
          }
        path.add(*instruction, price,
                 frequency * (isUnrolled && repeatsLoop(*instruction) ? 0.25 : 1), stores);
      }
      const Odds own = branchesOnData(node) ? odds : Odds::Even;
      const auto ways = waysFrom(node, own);
      for (const unsigned next : ways)
        frequencies[next] += frequency / ways.size();
      // Skipping code takes a jump, which ends a fetch.
      if (branchesOnData(node))
        path.addStall(frequency * (odds == Odds::Even ? mispredictionCycles : 0.25));
    }
    Pace pace = path.repeated();
    const double fastest = isUnrolled ? 0.25 : 1;
    pace.chain = std::max({isUnrolled && pace.chain <= 1 && onlyCounts() ? fastest : pace.chain,
                           fastest, chainThroughMemory(path)});
    return pace;
  }

private:
  /// A block of the loop's own, or the header of a loop in it.
  struct Node {
    BasicBlock *block;
    std::vector<std::pair<Instruction *, Price>> work;
    SmallVector<unsigned, 2> next;
    /// From here to the end of the iteration: the most inner loops, and the weights of paths.
    unsigned loops = 0;
    double cheapest = 0;
    double dearest = 0;
  };

  void addTo(Node &node, Instruction &instruction) {
    node.work.emplace_back(&instruction, priceOf(instruction, target_));
    if (isa<LoadInst, StoreInst>(instruction))
      accesses_.push_back(&instruction);
    const auto *counter = isa<PHINode>(instruction) && evolution_.isSCEVable(instruction.getType())
                              ? dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(&instruction))
                              : nullptr;
    const bool isCarriedData = isa<PHINode>(instruction) && !(counter && counter->isAffine());
    if (instruction.mayReadFromMemory() || isCarriedData ||
        any_of(instruction.operands(), [&](const Value *input) { return data_.contains(input); }))
      data_.insert(&instruction);
  }

  void lookAhead(Node &node) {
    const Loop *home = loops_.getLoopFor(node.block);
    SmallVector<BasicBlock *, 4> targets;
    if (home == &loop_)
      append_range(targets, successors(node.block));
    else
      home->getExitBlocks(targets);
    for (const BasicBlock *target : targets)
      if (const unsigned next = positions_.lookup(target);
          next > positions_[node.block] && !is_contained(node.next, next))
        node.next.push_back(next);
    // The price of a repair is left out of vector code too.
    if (node.next.size() > 1)
      erase_if(node.next, [&](unsigned next) {
        const BasicBlock &block = *nodes_[next].block;
        return isRare(block) && any_of(block, [](const Instruction &each) {
                 return isa<CallInst>(each) && !isa<IntrinsicInst>(each);
               });
      });
    for (const unsigned next : node.next)
      node.loops = std::max(node.loops, nodes_[next].loops);
    // A branch around an inner loop is taken to enter it.
    erase_if(node.next, [&](unsigned next) { return nodes_[next].loops < node.loops; });
    node.loops += home != &loop_;
    if (!node.next.empty()) {
      node.cheapest = nodes_[waysFrom(node, Odds::Cheap).front()].cheapest;
      node.dearest = nodes_[waysFrom(node, Odds::Dear).front()].dearest;
    }
    for (const Price &price : make_second_range(node.work)) {
      node.cheapest += price.weight();
      node.dearest += price.weight();
    }
  }

  bool branchesOnData(const Node &node) const {
    return node.next.size() > 1 && data_.contains(node.block->getTerminator());
  }

  ArrayRef<unsigned> waysFrom(const Node &node, Odds odds) const {
    if (odds == Odds::Even || node.next.empty())
      return node.next;
    return *min_element(node.next, [&](unsigned a, unsigned b) {
      return odds == Odds::Cheap ? nodes_[a].cheapest < nodes_[b].cheapest
                                 : nodes_[a].dearest > nodes_[b].dearest;
    });
  }

  bool onlyCounts() const {
    return none_of(loop_.getHeader()->phis(),
                   [&](const PHINode &phi) { return data_.contains(&phi); });
  }

  bool repeatsLoop(const Instruction &instruction) const {
    return !data_.contains(&instruction) &&
           (loop_.isLoopLatch(instruction.getParent()) &&
            (instruction.isTerminator() || any_of(instruction.users(), IsaPred<PHINode>)));
  }

  /// A load waits for a store, and far longer if it has only some of its bytes from that.
  struct Reload {
    const Instruction *store;
    const Instruction *load;
    /// In iterations.
    std::int64_t later;
    bool isForwarded;
    double cycles;
  };

  void findReloads() {
    constexpr size_t maxAccesses = 128;
    if (accesses_.size() > maxAccesses)
      return;
    for (const auto [position, store] : enumerate(accesses_)) {
      if (!isa<StoreInst>(store))
        continue;
      const SCEV *written = evolution_.getSCEV(store->getOperand(1));
      const auto *walk = dyn_cast<SCEVAddRecExpr>(written);
      const auto *step =
          walk && walk->getLoop() == &loop_ ? dyn_cast<SCEVConstant>(walk->getOperand(1)) : nullptr;
      if (!step && !evolution_.isLoopInvariant(written, &loop_))
        continue;
      for (const auto [place, load] : enumerate(accesses_)) {
        const SCEV *read = evolution_.getSCEV(getLoadStorePointerOperand(load));
        const auto apart = isa<LoadInst>(load) && read->getType() == written->getType()
                               ? evolution_.computeConstantDifference(read, written)
                               : std::nullopt;
        if (apart && apart->isSignedIntN(32))
          addReload({store, load, place < position}, apart->getSExtValue(),
                    step ? step->getAPInt().truncSSat(32).getSExtValue() : 0);
      }
    }
  }

  /// Finds the first iteration, from the given one on, in which the load meets the stored bytes.
  void addReload(Reload reload, std::int64_t apart, std::int64_t step) {
    const auto bytesOf = [](const Instruction *access) -> std::int64_t {
      return access->getDataLayout().getTypeStoreSize(getLoadStoreType(access));
    };
    const std::int64_t stored = bytesOf(reload.store);
    const std::int64_t loaded = bytesOf(reload.load);
    constexpr std::int64_t maxDistance = 16;
    for (; reload.later <= maxDistance; ++reload.later) {
      const std::int64_t start = apart + reload.later * step;
      if (start >= stored || start + loaded <= 0)
        continue;
      reload.isForwarded = start >= 0 && start + loaded <= stored;
      // Whole integers come back sooner than what is in vector registers.
      reload.cycles =
          reload.isForwarded && reload.load->getType()->isIntOrPtrTy()
              ? (*target_.model)[Work::Load].latency
              : target_.cyclesOf(reload.isForwarded ? Work::Reload : Work::BlockedReload);
      reloads_.push_back(reload);
      return;
    }
  }

  double chainThroughMemory(const Path &path) const {
    double longest = 0;
    for (const Reload &reload : reloads_) {
      if (reload.later == 0)
        continue;
      const double work = path.latencyBetween(reload.load, reload.store);
      longest =
          std::max(longest, ((reload.isForwarded ? work : std::max(work, 0.0)) + reload.cycles) /
                                reload.later);
    }
    return longest;
  }

  Loop &loop_;
  const LoopInfo &loops_;
  ScalarEvolution &evolution_;
  const TargetDescription &target_;
  std::vector<Node> nodes_;
  DenseMap<const BasicBlock *, unsigned> positions_;
  SmallVector<Instruction *> accesses_;
  SmallVector<Reload> reloads_;
  /// What depends on memory or on a carried value that is no counter.
  SmallPtrSet<const Value *, 32> data_;
};

} // namespace

ByOdds<Pace> paceOf(Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution,
                    const TargetDescription &target,
                    function_ref<bool(const Instruction &)> isGone) {
  const LoopWalk walk(loop, loops, evolution, target, isGone);
  ByOdds<Pace> paces;
  paces.fill(walk.paceUnder(Odds::Even));
  if (walk.branchesOnData())
    for (const Odds odds : {Odds::Cheap, Odds::Dear})
      paces[odds] = walk.paceUnder(odds);
  return paces;
}

} // namespace lanewise::vectorize
