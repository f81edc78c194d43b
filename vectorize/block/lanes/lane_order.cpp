// A local search. An edge that needs a shuffle proposes the permutation that would spare it, to be
// applied at either of its ends. The permutation spreads from there over the edges that need no
// shuffle, so a whole expression or a whole cycle of a loop turns at once:
//
//     reverse(reverse(a) * reverse(b) + c)   =>   a * b + reverse(c)
//
// A step is kept if the edges around it get cheaper.
#include "vectorize/block/lanes/lane_order.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using Region = SmallSetVector<unsigned, 16>;

/// Gives the lanes that have no place yet those that are left, their own where possible. Fails if
/// two lanes share a place.
bool complete(Places &places) {
  SmallVector<bool, 16> taken(places.size());
  for (const int place : places)
    if (std::cmp_greater_equal(place, places.size()) ||
        (place >= 0 && std::exchange(taken[place], true)))
      return false;
  for (auto [lane, place] : enumerate(places))
    if (place < 0 && !std::exchange(taken[lane], true))
      place = lane;
  for (int &place : places)
    if (place < 0) {
      place = find(taken, false) - taken.begin();
      taken[place] = true;
    }
  return true;
}

class OrderSearch {
public:
  OrderSearch(const OrderGraph &graph, const TargetDescription &target, long &budget)
      : graph_(graph), target_(target), budget_(budget), touching_(graph.nodes.size()) {
    for (const OrderGraph::Node &node : graph.nodes)
      places_.push_back(to_vector<16>(seq<int>(node.width)));
    for (auto [index, edge] : enumerate(graph.edges)) {
      touching_[edge.user].insert(index);
      for (const Pick &pick : edge.picks)
        if (!pick.isFree())
          touching_[pick.source].insert(index);
    }
  }

  std::vector<Places> run() {
    bool changed = false;
    for (bool improves = true; improves; changed |= improves) {
      improves = false;
      for (const unsigned edge : seq<unsigned>(graph_.edges.size()))
        improves |= budget_ > 0 && !isStraight(edge) && improve(edge);
    }
    return changed ? std::move(places_) : std::vector<Places>();
  }

private:
  struct Step {
    Region region;
    Places turn;
    double gain = 1e-6;
  };

  Picks picksOf(unsigned index) const {
    const OrderGraph::Edge &edge = graph_.edges[index];
    Picks picks(edge.picks.size());
    for (auto [place, pick] : zip_equal(places_[edge.user], edge.picks))
      if (!pick.isFree())
        picks[place] = {pick.source, places_[pick.source][pick.lane]};
    return picks;
  }

  /// Whether no lane changes its place.
  bool isStraight(unsigned index) const {
    const OrderGraph::Edge &edge = graph_.edges[index];
    return all_of(zip_equal(places_[edge.user], edge.picks), [&](auto lane) {
      const auto [place, pick] = lane;
      return pick.isFree() || places_[pick.source][pick.lane] == place;
    });
  }

  Region spread(unsigned start, bool toOperands, bool toUsers) const {
    Region region;
    region.insert(start);
    const auto add = [&](unsigned node) {
      if (!graph_.nodes[node].isPinned && graph_.nodes[node].width == graph_.nodes[start].width)
        region.insert(node);
    };
    // The region grows meanwhile.
    for (size_t next = 0; next != region.size();) {
      const unsigned node = region[next++];
      for (const unsigned index : touching_[node]) {
        const OrderGraph::Edge &edge = graph_.edges[index];
        const bool isOperand = edge.user == node;
        budget_ -= edge.picks.size() / 4;
        if (!(isOperand ? toOperands : toUsers) || !isStraight(index))
          continue;
        add(edge.user);
        for (const Pick &pick : edge.picks)
          if (isOperand && !pick.isFree())
            add(pick.source);
      }
    }
    return region;
  }

  /// Equal shuffles are paid for once.
  double priceAround(const Region &region) const {
    SmallDenseSet<unsigned, 32> edges;
    SmallDenseSet<hash_code, 32> shuffles;
    double total = 0;
    for (const unsigned node : region)
      for (const unsigned index : touching_[node]) {
        if (!edges.insert(index).second)
          continue;
        const Picks picks = picksOf(index);
        budget_ -= picks.size();
        hash_code key(0);
        for (const Pick &pick : picks)
          key = hash_combine(key, pick.source, pick.lane);
        if (!shuffles.insert(key).second)
          continue;
        const auto [known, isNew] = prices_.try_emplace(key);
        if (isNew)
          known->second = priceOfMove(picks, graph_.edges[index].laneBits, target_);
        total += graph_.edges[index].frequency * known->second;
      }
    return total;
  }

  void apply(const Region &region, ArrayRef<int> turn) {
    for (const unsigned node : region)
      for (int &place : places_[node])
        place = turn[place];
  }

  void consider(unsigned node, Places turn, Step &best) {
    if (graph_.nodes[node].isPinned || !complete(turn) || is_sorted(turn))
      return;
    Places back(turn.size());
    for (auto [from, to] : enumerate(turn))
      back[to] = from;
    SmallVector<Region, 4> tried;
    for (const unsigned way : seq(4U)) {
      Region region = spread(node, way & 1, way & 2);
      if (is_contained(tried, region))
        continue;
      const double before = priceAround(region);
      apply(region, turn);
      const double gain = before - priceAround(region);
      apply(region, back);
      if (gain > best.gain)
        best = {region, turn, gain};
      tried.push_back(std::move(region));
    }
  }

  /// The order in which the user's lanes follow their sources': lane for lane if that can be, and
  /// otherwise one source after another.
  static Places following(const Picks &picks) {
    Places turn;
    for (const Pick &pick : picks)
      turn.push_back(pick.isFree() ? -1 : pick.lane);
    if (Places whole = turn; complete(whole))
      return whole;
    Picks sorted = picks;
    erase_if(sorted, std::mem_fn(&Pick::isFree));
    sort(sorted);
    for (auto [place, pick] : zip_equal(turn, picks))
      place = pick.isFree() ? -1 : lower_bound(sorted, pick) - sorted.begin();
    return turn;
  }

  /// The order in which no lane leaves its block, as when x86 picks the even lanes of two vectors.
  static Places withinBlocks(const Picks &picks, unsigned laneBits) {
    const int lanes = TargetDescription::lanesInBlock(laneBits);
    auto order = to_vector<16>(seq<int>(picks.size()));
    sort(order, [&](int a, int b) {
      return std::tuple(picks[a].lane / lanes, picks[a], a) <
             std::tuple(picks[b].lane / lanes, picks[b], b);
    });
    Places turn(picks.size());
    for (auto [place, lane] : enumerate(order))
      turn[lane] = place;
    return turn;
  }

  bool improve(unsigned edge) {
    const Picks picks = picksOf(edge);
    Step best;
    consider(graph_.edges[edge].user, following(picks), best);
    const unsigned laneBits = graph_.edges[edge].laneBits;
    if (target_.vectorBits == 256 && laneBits >= 32 && laneBits * picks.size() == 256 &&
        none_of(picks, std::mem_fn(&Pick::isFree)))
      consider(graph_.edges[edge].user, withinBlocks(picks, laneBits), best);
    SmallSetVector<int, 4> sources;
    for (const Pick &pick : picks)
      if (!pick.isFree())
        sources.insert(pick.source);
    for (const int source : sources) {
      Places turn(graph_.nodes[source].width, -1);
      for (auto [place, pick] : enumerate(picks))
        if (pick.source == source && turn[pick.lane] < 0)
          turn[pick.lane] = place % turn.size();
      consider(source, std::move(turn), best);
    }
    apply(best.region, best.turn);
    return !best.region.empty();
  }

  const OrderGraph &graph_;
  const TargetDescription &target_;
  long &budget_;
  std::vector<SmallSetVector<unsigned, 4>> touching_;
  std::vector<Places> places_;
  mutable DenseMap<hash_code, double> prices_;
};

} // namespace

std::vector<Places> chooseOrders(const OrderGraph &graph, const TargetDescription &target,
                                 long &budget) {
  return OrderSearch(graph, target, budget).run();
}

} // namespace lanewise::vectorize
