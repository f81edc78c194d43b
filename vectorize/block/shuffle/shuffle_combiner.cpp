// Vector code that is generated or inlined piles moves on moves. The combiner traces each lane of a
// result back to where it is computed, and builds the result again from there:
//
//     shuffle(insert(reverse(a), extract(b, 1), 0), [3, 2, 1, 0])
//         =>   shuffle(a, b, [0, 1, 2, 5])
//
// It does so for each move, also through the operations before it, and then chooses the order of
// lanes for whole graphs. Every lane keeps its value, or loses poison. A rewrite is drafted and
// priced first, and never kept if it costs more.
#include "vectorize/block/block_passes.hpp"
#include "vectorize/block/lanes/straight_line.hpp"
#include "vectorize/block/shuffle/rebuilding.hpp"
#include "vectorize/block/shuffle/reordering.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The budget, in lanes traced or priced.
constexpr long budgetPerInstruction = 2000;
constexpr unsigned maxRounds = 3;
/// How many levels of operations one move may pass through.
constexpr unsigned maxDepth = 4;

bool isInsideChain(const Instruction &move) {
  return move.hasOneUser() && isMove(*move.user_begin());
}

/// Whether `result` is worth having at the same price as `move`: it is the canonical spelling, or
/// it skips a shared move, which dies once all its users do so.
bool isTidier(const Instruction &move, const Value *result) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(result);
  return shuffle && isa<ShuffleVectorInst>(move) && !shuffle->isIdenticalTo(&move);
}

class ShuffleCombiner {
public:
  ShuffleCombiner(Draft &draft, const Blocks &blocks, Tally &tally)
      : draft_(draft), blocks_(blocks), tally_(tally),
        budget_(budgetFor(blocks, budgetPerInstruction)) {}

  void run() {
    for (unsigned round = 0; round < maxRounds; ++round) {
      const unsigned before = tally_.total();
      bool permutes = false;
      SmallVector<Instruction *, 64> roots;
      for (BasicBlock *block : reverse(blocks_))
        append_range(roots, make_pointer_range(*block));
      for (Instruction *root : roots) {
        if (Draft::isGone(root) || root->use_empty())
          continue;
        if (budget_ <= 0) {
          tally_.runOutAt(*root);
          return;
        }
        if (isMove(root)) {
          permutes |=
              isa<ShuffleVectorInst>(root) && !cast<ShuffleVectorInst>(root)->isZeroEltSplat();
          if (!isInsideChain(*root))
            rebuild(*root);
        } else if (root->getType()->isVectorTy() && isLanewise(root)) {
          delayShuffles(*root);
        }
      }
      if (permutes || tally_.total() != before)
        reorderLanes(draft_, blocks_, tally_, budget_);
      if (tally_.total() == before)
        return;
    }
  }

private:
  struct Way {
    bool passesShared = true;
    unsigned depth = 0;
  };

  struct Attempt {
    Way way;
    double gain = 0;
    int shrinkage = 0;
    bool isWorthwhile = false;
    bool wasCutShort = false;
  };

  Attempt attempt(Instruction &move, Way way, bool &meetsShared) {
    const auto passes = [&](const Instruction &step) {
      meetsShared |= !step.hasOneUser();
      return way.passesShared || step.hasOneUser();
    };
    Rebuilding rebuilding(draft_, passes, way.depth);
    Value *result = rebuilding.run(move);
    budget_ -= rebuilding.work();
    const bool mayTie = way.depth == 0 && isTidier(move, result);
    draft_.replace(move, result);
    const Draft::Balance balance = draft_.balance();
    return {way, balance.gain(), balance.shrinkage,
            balance.gains() || (balance.breaksEven() && (mayTie || balance.shrinkage > 0)),
            rebuilding.wasCutShort()};
  }

  void rebuild(Instruction &move) {
    std::optional<Attempt> best;
    bool meetsShared = false;
    for (const bool passesShared : {true, false})
      for (unsigned depth = 0; depth <= maxDepth && (passesShared || meetsShared); ++depth) {
        const Attempt next = attempt(move, {passesShared, depth}, meetsShared);
        draft_.undo();
        if (next.isWorthwhile &&
            (!best || next.gain > best->gain + Draft::tolerance ||
             (next.gain > best->gain - Draft::tolerance && next.shrinkage > best->shrinkage)))
          best = next;
        if (!next.wasCutShort)
          break;
      }
    if (!best)
      return;
    attempt(move, best->way, meetsShared);
    tally_.count(move, best->way.depth ? "moved before an operation" : "moves joined");
    draft_.commit();
  }

  void delayShuffles(Instruction &operation) {
    Value *result = shuffleAfter(draft_, operation);
    if (!result)
      return;
    budget_ -= widthOf(result);
    draft_.replace(operation, result);
    if (!draft_.balance().gains()) {
      draft_.undo();
      return;
    }
    tally_.count(operation, "moved after an operation");
    draft_.commit();
  }

  Draft &draft_;
  const Blocks &blocks_;
  Tally &tally_;
  long budget_;
};

} // namespace

PreservedAnalyses combineShuffles(const PassContext &pass) {
  return rewriteBlocks(pass, [&](Draft &draft, const Blocks &blocks) {
    Tally tally(pass);
    ShuffleCombiner(draft, blocks, tally).run();
  });
}

} // namespace lanewise::vectorize
