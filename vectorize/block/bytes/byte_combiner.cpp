// The shuffle combiner's second half. It follows each byte through shuffles, casts, and shifts and
// masks by whole bytes, and selects x86 instructions anew for a whole region, a register at a time:
//
//     trunc(clamp((19 * x[4i] + 61 * x[4i + 1] + ...) >> 7))        vpdpbusd, a shift and two packs
//
// It reads the region in a few ways and lays each out in a few orders of lanes. The lightest
// network is drafted, and kept if the cost model agrees.
#include "vectorize/block/block_passes.hpp"
#include "vectorize/block/bytes/emission.hpp"
#include "vectorize/block/bytes/reader.hpp"
#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/lanes/straight_line.hpp"
#include "vectorize/cost/prices.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using namespace bytes;

/// The budget, in nodes tried.
constexpr long budgetPerInstruction = 200;

struct Strategy {
  Reading reading;
  Order order = Order::Natural;
};

/// What has won for each shape of region, or that nothing has. The candidates for a loop have much
/// in common, and so have the rows of a block. This lasts as long as the analysis manager.
struct KnownStrategies : AnalysisInfoMixin<KnownStrategies> {
  using Table = std::map<size_t, std::optional<Strategy>>;
  struct Result {
    Table *table;
  };

  static Table &of(const PassContext &pass) {
    pass.analyses.registerPass([] { return KnownStrategies(); });
    return *pass.get<KnownStrategies>().table;
  }
  Result run(Function & /*function*/, FunctionAnalysisManager & /*analyses*/) { return {&table}; }

  static inline AnalysisKey Key; // NOLINT(readability-identifier-naming)
  Table table;
};

class ByteCombiner {
public:
  ByteCombiner(Draft &draft, const PassContext &pass, long budget)
      : draft_(draft), tally_(pass), budget_(budget),
        memory_(draft, pass.get<AAManager>(), budget_), strategies_(KnownStrategies::of(pass)) {}

  void run(const Blocks &blocks) {
    for (BasicBlock *block : reverse(blocks))
      for (const Region &region : regionsOf(*block, memory_, draft_.target())) {
        if (budget_ <= 0) {
          tally_.runOutAt(*region.members.front());
          return;
        }
        rewrite(region);
      }
  }

private:
  struct Best {
    Strategy strategy;
    std::shared_ptr<Reader> reader;
    std::optional<Layout> layout;
    double weight;
  };

  void consider(Best &best, const Region &region, const std::shared_ptr<Reader> &reader,
                Strategy strategy) {
    int base = 8;
    for (const Instruction *result : region.results)
      base = std::min(base, laneBytesOf(result));
    if (budget_ <= 0 || (!strategy.reading.splitsWords &&
                         !differs(strategy.order, reader->formula, draft_.target())))
      return;
    if (auto layout = layOut(reader->formula, strategy.order, base,
                             draft_.loops().getLoopFor(region.members.front()->getParent()),
                             draft_.target(), best.weight - 0.05, budget_)) {
      const double weight = layout->network.paid();
      best = {strategy, reader, std::move(layout), weight};
    }
  }

  std::shared_ptr<Reader> read(const Region &region, Reading reading) {
    budget_ -= region.members.size();
    return std::make_shared<Reader>(region, reading, ranges_, draft_.target());
  }

  void search(Best &best, const Region &region) {
    const auto full = read(region, {});
    for (const Order order :
         {Order::Natural, Order::Blocks, Order::Packed, Order::Demanded, Order::Alternate})
      consider(best, region, full, {{}, order});
    if (full->met.splitsWords) {
      const Reading split{.splitsWords = true};
      consider(best, region, read(region, split), {split, Order::Demanded});
    }
    for (bool Reading::*choice : {&Reading::sums, &Reading::narrows}) {
      Strategy other = best.strategy;
      other.reading.*choice = false;
      if (!(full->met.*choice))
        continue;
      const auto reader = read(region, other.reading);
      consider(best, region, reader, other);
      if (other.order != Order::Natural)
        consider(best, region, reader, {other.reading, Order::Natural});
    }
  }

  void rewrite(const Region &region) {

    hash_code shape = hash_combine(region.results.size(), draft_.target().vectorBits);
    double before = 0;
    for (const Instruction *member : region.members) {
      shape = hash_combine(shape, member->getOpcode(), member->getType(),
                           dyn_cast<Constant>(member->getOperand(member->getNumOperands() - 1)));
      if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(member))
        shape = hash_combine(shape, shuffle->getShuffleMaskForBitcode());
      before += draft_.weigh(*member) / draft_.frequencyOf(*member->getParent());
    }
    for (const Value *load : make_first_range(region.loads))
      before += priceOf(*cast<Instruction>(load), draft_.target()).weight();
    const auto [known, isNew] = strategies_.try_emplace(shape);
    Best best{.weight = 1.25 * before + 1};
    if (isNew)
      search(best, region);
    else if (known->second)
      consider(best, region, read(region, known->second->reading), *known->second);
    if (!best.layout)
      return;
    emit(region, best.reader->formula, *best.layout, draft_);
    // The back end finds some of the same, which the old code's price does not count.
    constexpr double doubt = 0.03;
    if (const Draft::Balance balance = draft_.balance(); balance.gain() <= doubt * balance.saved) {
      draft_.undo();
      return;
    }
    known->second = best.strategy;
    const Instruction &place = *region.results.back();
    tally_.count(place, best.reader->crosses ? "cross-lane instruction" : "byte map");
    if (best.strategy.order != Order::Natural)
      tally_.count(place, best.strategy.order == Order::Demanded ? "fields side by side"
                                                                 : "lanes out of order");
    draft_.commit();
  }

  Draft &draft_;
  Tally tally_;
  long budget_;
  slp::Memory memory_;
  ValueRanges ranges_;
  KnownStrategies::Table &strategies_;
};

} // namespace

PreservedAnalyses combineBytes(const PassContext &pass) {
  // NEON's back end has structured loads and widening arithmetic, and needs none of this.
  if (pass.setup.target.neon || !pass.setup.target.blends)
    return PreservedAnalyses::all();
  return rewriteBlocks(pass, [&](Draft &draft, const Blocks &blocks) {
    ByteCombiner(draft, pass, budgetFor(blocks, budgetPerInstruction)).run(blocks);
  });
}

} // namespace lanewise::vectorize
