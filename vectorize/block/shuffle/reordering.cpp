// The operations are the nodes of a graph, and the moves between them are its edges. Once each node
// has its order, the node is drafted in that order, with a shuffle back to the old one for its
// users. Tracing their operands anew then joins that shuffle with theirs, and often leaves none:
//
//     loop: sum = reverse(reverse(sum) + reverse(x))   =>   loop: sum = sum + x
#include "vectorize/block/shuffle/reordering.hpp"

#include "vectorize/block/lanes/assemble.hpp"
#include "vectorize/block/lanes/lane_order.hpp"
#include "vectorize/block/lanes/signs.hpp"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool holdsLanes(const Value *value) {
  return isa<FixedVectorType>(value->getType()) && widthOf(value) <= maxLanes &&
         isLaneType(value->getType()->getScalarType());
}

/// Where code for this use may go.
Instruction *placeFor(const Use &use) {
  if (isMove(use))
    return cast<Instruction>(use);
  auto *user = cast<Instruction>(use.getUser());
  auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

bool onlyPassesOn(const Instruction &instruction) {
  using namespace PatternMatch;
  return isa<FreezeInst>(instruction) ||
         match(&instruction, m_Intrinsic<Intrinsic::arithmetic_fence>());
}

/// Whether it only asks if any lane of a mask is set, or all are, which holds in any order.
bool testsWholeMask(const Use &use) {
  using namespace PatternMatch;
  const User *bits = use.getUser();
  return isa<BitCastInst>(bits) && bits->getType()->isIntegerTy(widthOf(use)) &&
         all_of(bits->users(), [](const User *test) {
           return match(test, m_ICmp(m_Value(), m_CombineOr(m_Zero(), m_AllOnes()))) &&
                  cast<ICmpInst>(test)->isEquality();
         });
}

class Reordering {
public:
  Reordering(Draft &draft, const Blocks &blocks) : draft_(draft) {
    for (BasicBlock *block : reverse(blocks))
      for (Instruction &instruction : *block)
        if (isFree(instruction)) {
          nodes_[&instruction] = graph_.nodes.size();
          graph_.nodes.push_back({widthOf(&instruction), false});
          free_.push_back(&instruction);
        }
    for (BasicBlock *block : reverse(blocks))
      for (Instruction &instruction : *block)
        if (!isMove(&instruction))
          for (Use &use : make_filter_range(instruction.operands(), holdsLanes))
            addEdge(use);
  }

  void run(Tally &tally, long &budget) {
    places_ = chooseOrders(graph_, draft_.target(), budget);
    if (places_.empty())
      return;
    // Nodes that turn stand or fall together if an edge joins them.
    IntEqClasses classes(graph_.nodes.size());
    for (const OrderGraph::Edge &edge : graph_.edges) {
      int last = turns(edge.user) ? static_cast<int>(edge.user) : -1;
      for (const Pick &pick : edge.picks)
        if (!pick.isFree() && turns(pick.source))
          last = last < 0 ? pick.source : classes.join(last, pick.source);
    }
    MapVector<unsigned, SmallVector<unsigned>> groups;
    for (const unsigned node : seq<unsigned>(free_.size()))
      if (turns(node))
        groups[classes.findLeader(node)].push_back(node);
    for (const auto &[leader, group] : groups) {
      if (any_of(group, [&](unsigned node) { return Draft::isGone(free_[node]); }))
        continue;
      turn(group);
      if (!draft_.balance().gains()) {
        draft_.undo();
        continue;
      }
      const bool carries = any_of(group, [&](unsigned node) { return isa<PHINode>(free_[node]); });
      tally.count(*free_[group.front()],
                  carries ? "lanes reordered across blocks" : "lanes reordered");
      draft_.commit();
    }
  }

private:
  bool isFree(Instruction &instruction) const {
    const auto *phi = dyn_cast<PHINode>(&instruction);
    // An add-subtract instruction has its signs in fixed lanes.
    const auto isFused = [&](Value *value) {
      return !draft_.target().neon &&
             isFusedBlend(value, draft_.target().byteShuffle, draft_.target().avx2);
    };
    return holdsLanes(&instruction) && !isMove(&instruction) &&
           none_of(instruction.users(), isFused) &&
           none_of(instruction.operand_values(), isFused) &&
           (phi ? draft_.canFeed(*phi) : isLanewise(&instruction) || onlyPassesOn(instruction));
  }
  bool turns(unsigned node) const { return !is_sorted(places_[node]); }

  unsigned pinned(unsigned width) {
    graph_.nodes.push_back({width, true});
    return graph_.nodes.size() - 1;
  }

  void addEdge(Use &use) {
    if (isa<Constant>(use) || (!isMove(use) && testsWholeMask(use)))
      return;
    const auto user = nodes_.find(use.getUser());
    const bool isFree = user != nodes_.end() && user->second < free_.size();
    OrderGraph::Edge edge{.user = isFree ? user->second : pinned(widthOf(use)),
                          .laneBits = use->getType()->getScalarSizeInBits(),
                          .frequency = draft_.frequencyOf(*placeFor(use)->getParent())};
    double most = 0;
    for (const Lane &lane : traceLanes(use)) {
      Pick &pick = edge.picks.emplace_back();
      if (!lane.isOfVector())
        continue;
      const auto [source, isNew] = nodes_.try_emplace(lane.value);
      if (isNew)
        source->second = pinned(widthOf(lane.value));
      pick = {static_cast<int>(source->second), lane.index};
      const auto *definition = dyn_cast<Instruction>(lane.value);
      most = std::max(most, definition ? draft_.frequencyOf(*definition->getParent()) : 1);
    }
    // A shuffle of values from before a loop is made before the loop.
    edge.frequency = std::min(edge.frequency, most);
    graph_.edges.push_back(std::move(edge));
  }

  Value *reordered(const Use &use, ArrayRef<int> places) {
    if (!use->getType()->isVectorTy())
      return use;
    LaneMap lanes(places.size());
    for (auto [lane, place] : zip_equal(traceLanes(use), places))
      lanes[place] = lane;
    draft_.at(placeFor(use));
    return assemble(draft_, lanes, use->getType()->getScalarType());
  }

  void turn(ArrayRef<unsigned> group) {
    SmallVector<std::pair<unsigned, PHINode *>, 4> phis;
    SmallSetVector<Instruction *, 16> moves;
    for (const unsigned node : group) {
      Instruction &old = *free_[node];
      Value *turned = nullptr;
      if (isa<PHINode>(old)) {
        turned =
            phis.emplace_back(node, draft_.at(&old).CreatePHI(old.getType(), old.getNumOperands()))
                .second;
      } else {
        const auto operands = map_to_vector<3>(
            inputsOf(old), [&](const Use &use) { return reordered(use, places_[node]); });
        draft_.at(&old);
        turned = repeatOn(draft_, old, operands);
      }
      const auto turnBack = [&] {
        Value *back = draft_.ir().CreateShuffleVector(turned, places_[node]);
        if (isa<Instruction>(back))
          moves.insert(cast<Instruction>(back));
        return back;
      };
      Value *back = turnBack();
      // What a loop leaves is put in order after it, and what a rare branch takes, in there.
      const Loop *loop = draft_.loops().getLoopFor(old.getParent());
      for (Use &use : make_early_inc_range(old.uses()))
        if (auto *user = cast<Instruction>(use.getUser()); testsWholeMask(use)) {
          draft_.replace(use, turned);
        } else if (!isa<PHINode>(user) && !user->isEHPad() &&
                   ((loop && !loop->contains(user)) ||
                    draft_.frequencyOf(*user->getParent()) < 1)) {
          draft_.at(user);
          draft_.replace(use, turnBack());
        }
      draft_.replace(old, back);
    }
    for (const auto &[node, phi] : phis) {
      auto *old = cast<PHINode>(free_[node]);
      for (const Use &use : old->incoming_values()) {
        BasicBlock *from = old->getIncomingBlock(use);
        const int earlier = phi->getBasicBlockIndex(from);
        phi->addIncoming(
            earlier >= 0 ? phi->getIncomingValue(earlier) : reordered(use, places_[node]), from);
      }
    }
    joinMoves(std::move(moves));
  }

  /// Rebuilds the last of each chain of moves that starts at one of these.
  void joinMoves(SmallSetVector<Instruction *, 16> moves) {
    const size_t starts = moves.size();
    for (size_t next = 0; next < moves.size(); ++next)
      for (User *user : moves[next]->users())
        if (isMove(user) &&
            draft_.dominators().isReachableFromEntry(cast<Instruction>(user)->getParent()))
          moves.insert(cast<Instruction>(user));
    for (Instruction *move : drop_begin(moves, starts)) {
      if (all_of(move->users(), isMove))
        continue;
      draft_.at(move);
      const LaneMap lanes = traceLanes(move);
      Type *type = move->getType()->getScalarType();
      draft_.replace(*move, move->getType()->isVectorTy() ? assemble(draft_, lanes, type)
                                                          : extract(draft_, lanes.front(), type));
    }
  }

  Draft &draft_;
  OrderGraph graph_;
  DenseMap<const Value *, unsigned> nodes_;
  /// The instructions of the nodes that are not pinned, which come first, definitions before users.
  std::vector<Instruction *> free_;
  std::vector<Places> places_;
};

} // namespace

void reorderLanes(Draft &draft, const Blocks &blocks, Tally &tally, long &budget) {
  Reordering(draft, blocks).run(tally, budget);
}

} // namespace lanewise::vectorize
