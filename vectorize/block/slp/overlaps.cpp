// Packing moves stores down and loads up. So it is enough that no access touches the bytes of an
// earlier store of another stream:
//
//     y[0] = x[0] + 1;  y[1] = x[1] + 1;  y[2] = x[2] + 1;   =>   y - x is neither 1 nor 2
//
// That lets a call in place through. Streams that differ by multiples of one variable are the rows
// of a tile. One test shows that its rows are apart, and another that it lies clear of other tiles.
#include "vectorize/block/slp/overlaps.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

constexpr size_t maxRows = 64;
constexpr size_t maxTests = 12;
/// Fewer rows are tested pair by pair, which takes a pitch of either sign.
constexpr size_t minRowsInTile = 3;

void widen(std::optional<Span> &hull, Span span) {
  hull = hull ? Span{std::min(hull->begin, span.begin), std::max(hull->end, span.end)} : span;
}

/// The accesses to one stream.
struct Row {
  const Terms *terms;
  MemoryLocation location;
  /// The address of offset zero, as an integer. It is null if it is not known ahead of the block.
  const SCEV *origin;
  std::optional<Span> touched;
  std::optional<Span> stored;
  unsigned tile = 0;
};

struct Tile {
  /// Each row, by the scale of the variable in its address.
  std::map<std::int64_t, unsigned> rows;
  std::optional<Terms::key_type> variable;
  std::optional<Span> touched;
  /// What its pitch must at least be, if any test depends on that.
  std::optional<std::int64_t> leastPitch;
};

std::int64_t scaleIn(const Terms &terms, const Terms::key_type &variable) {
  const auto found = terms.find(variable);
  return found == terms.end() ? 0 : static_cast<std::int64_t>(found->second);
}

/// The one variable in whose scale two addresses differ.
std::optional<Terms::key_type> onlyDifference(const Terms &first, const Terms &second) {
  std::optional<Terms::key_type> found;
  for (const Terms *terms : {&first, &second})
    for (const Terms::key_type &variable : make_first_range(*terms)) {
      if (scaleIn(first, variable) == scaleIn(second, variable))
        continue;
      if ((found && found != variable) || !isInt<32>(scaleIn(*terms, variable)))
        return std::nullopt;
      found = variable;
    }
  return found;
}

class OverlapSurvey {
public:
  OverlapSurvey(BasicBlock &block, const PassContext &pass)
      : block_(block), pass_(pass), evolution_(pass.get<ScalarEvolutionAnalysis>()),
        index_(Type::getInt64Ty(block.getContext())) {}

  std::optional<BlockGuard> run() {
    for (Instruction &instruction : block_) {
      if (hasFixedSize(instruction) && getLoadStoreAddressSpace(&instruction) == 0)
        add(instruction);
      if (!firstWrite_ && instruction.mayWriteToMemory())
        firstWrite_ = &instruction;
      if (rows_.size() > maxRows)
        return std::nullopt;
    }
    dropHarmlessPairs();
    if (clashes_.empty())
      return std::nullopt;
    formTiles();
    if (!addTests() || guard_.assumptions.size() > maxTests)
      return std::nullopt;
    guard_.inputs = inputs_.takeVector();
    sort(guard_.inputs, std::mem_fn(&Instruction::comesBefore));
    coverLoop();
    return std::move(guard_);
  }

private:
  void add(Instruction &access) {
    const Address address = streams_.addressOf(access);
    const auto [entry, isNew] = numbers_.try_emplace(address.stream, rows_.size());
    const unsigned number = entry->second;
    Value *pointer = getLoadStorePointerOperand(&access);
    if (isNew)
      rows_.push_back({streams_[address.stream].terms,
                       MemoryLocation::getBeforeOrAfter(pointer, access.getAAMetadata()),
                       originOf(pointer, address.offset)});
    Row &row = rows_[number];
    if (!row.origin)
      return;
    guard_.accesses.emplace_back(&access, number);
    row.location.AATags = row.location.AATags.merge(access.getAAMetadata());
    const Span bytes{address.offset, address.offset + bytesOf(access)};
    for (auto [other, earlier] : enumerate(rows_)) {
      if (other == number || !earlier.stored)
        continue;
      const Span clash{bytes.begin - earlier.stored->end, bytes.end - earlier.stored->begin};
      if (other < number)
        widen(clashes_[{other, number}], clash);
      else
        widen(clashes_[{number, other}], {-clash.end, -clash.begin});
    }
    widen(row.touched, bytes);
    if (isa<StoreInst>(access))
      widen(row.stored, bytes);
  }

  const SCEV *plus(const SCEV *value, std::int64_t number) const {
    return evolution_.getAddExpr(value, evolution_.getConstant(index_, number, /*isSigned=*/true));
  }

  const SCEV *originOf(Value *pointer, std::int64_t offset) const {
    const SCEV *address = evolution_.getPtrToIntExpr(evolution_.getSCEV(pointer), index_);
    SmallSetVector<Instruction *, 8> inputs;
    return !isa<SCEVCouldNotCompute>(address) && collectInputs(address, inputs)
               ? plus(address, -offset)
               : nullptr;
  }

  /// Finds what the expression needs of the block. Fails unless that can move to its start.
  bool collectInputs(const SCEV *expression, SmallSetVector<Instruction *, 8> &inputs) const {
    constexpr size_t maxInputs = 16;
    size_t next = inputs.size();
    const size_t limit = next + maxInputs;
    const auto need = [&](Value *value) {
      if (auto *input = dyn_cast<Instruction>(value);
          input && input->getParent() == &block_ && !isa<PHINode>(input))
        inputs.insert(input);
    };
    if (SCEVExprContains(expression, [&](const SCEV *part) {
          if (const auto *leaf = dyn_cast<SCEVUnknown>(part))
            need(leaf->getValue());
          const auto *walk = dyn_cast<SCEVAddRecExpr>(part);
          return isa<SCEVUDivExpr>(part) || (walk && !walk->getLoop()->contains(&block_));
        }))
      return false;
    for (; next < inputs.size(); ++next) {
      Instruction *input = inputs[next];
      if (next == limit || input->mayHaveSideEffects() ||
          (input->mayReadFromMemory() && firstWrite_ && firstWrite_->comesBefore(input)))
        return false;
      for_each(input->operand_values(), need);
    }
    return true;
  }

  void dropHarmlessPairs() {
    BatchAAResults aliases(pass_.get<AAManager>());
    const auto isConstant = [&](unsigned row) {
      return !isModSet(aliases.getModRefInfoMask(rows_[row].location));
    };
    std::erase_if(clashes_, [&](const auto &clash) {
      const auto [first, second] = clash.first;
      return isConstant(first) || isConstant(second) ||
             aliases.isNoAlias(rows_[first].location, rows_[second].location);
    });
  }

  bool join(Tile &tile, unsigned number) const {
    const unsigned known = tile.rows.begin()->second;
    const auto variable = onlyDifference(*rows_[known].terms, *rows_[number].terms);
    if (!variable || (tile.variable && tile.variable != variable))
      return false;
    if (!tile.variable)
      tile.rows = {{scaleIn(*rows_[known].terms, *variable), known}};
    tile.variable = variable;
    tile.rows[scaleIn(*rows_[number].terms, *variable)] = number;
    return true;
  }

  /// The distance of the two nearest rows, if all others are multiples of it.
  const SCEV *pitchOf(const Tile &tile) const {
    for (const auto &[lower, upper] : zip(tile.rows, drop_begin(tile.rows)))
      if (const std::int64_t step = upper.first - lower.first, start = lower.first;
          all_of(tile.rows, [&](const auto &row) { return (row.first - start) % step == 0; }))
        return evolution_.getMinusSCEV(rows_[upper.second].origin, rows_[lower.second].origin);
    return nullptr;
  }

  void formTiles() {
    std::vector<Tile> found;
    for (const unsigned number : seq<unsigned>(rows_.size()))
      if (rows_[number].origin && none_of(found, [&](Tile &tile) { return join(tile, number); }))
        found.push_back({.rows = {{0, number}}});
    for (const Tile &tile : found) {
      if (tile.rows.size() >= minRowsInTile && pitchOf(tile))
        tiles_.push_back(tile);
      else
        for (const unsigned number : make_second_range(tile.rows))
          tiles_.push_back({.rows = {{0, number}}});
    }
    for (auto [index, tile] : enumerate(tiles_))
      for (const unsigned number : make_second_range(tile.rows)) {
        rows_[number].tile = index;
        widen(tile.touched, *rows_[number].touched);
      }
  }

  Footprint footprintOf(Tile &tile) {
    if (tile.variable && !tile.leastPitch)
      tile.leastPitch = 0;
    const SCEV *zero = evolution_.getZero(index_);
    return {use(plus(rows_[tile.rows.begin()->second].origin, tile.touched->begin)), zero,
            use(plus(rows_[tile.rows.rbegin()->second].origin, tile.touched->end)), zero};
  }

  const SCEV *use(const SCEV *expression) { return used_.emplace_back(expression); }

  void require(const Assumption &assumption, unsigned instructions) {
    guard_.assumptions.push_back(assumption);
    guard_.cycles += instructions * pass_.setup.target.cyclesOf(Work::Issue);
  }

  bool addTests() {
    DenseSet<std::pair<unsigned, unsigned>> tested;
    for (const auto &[pair, clash] : clashes_) {
      const Row &first = rows_[pair.first];
      const Row &second = rows_[pair.second];
      Tile &one = tiles_[first.tile];
      Tile &other = tiles_[second.tile];
      if (&one == &other) {
        one.leastPitch = one.touched->end - one.touched->begin;
      } else if (!one.variable && !other.variable) {
        const SCEV *distance = use(evolution_.getMinusSCEV(first.origin, second.origin));
        require(assume::Distant{distance, 0, clash->begin, clash->end}, 4);
      } else if (tested.insert(std::minmax(first.tile, second.tile)).second) {
        require(assume::Apart{footprintOf(one), footprintOf(other), false}, 10);
      }
    }
    for (const Tile &tile : tiles_)
      if (tile.leastPitch)
        require(assume::Holds{evolution_.getComparePredicate(
                                  CmpInst::ICMP_SGE, use(pitchOf(tile)),
                                  evolution_.getConstant(index_, *tile.leastPitch)),
                              "row guard"},
                2);
    return all_of(used_,
                  [&](const SCEV *expression) { return collectInputs(expression, inputs_); });
  }

  /// Gives a bound the form of a start and a stride. Fails if it does not move evenly.
  bool spread(const SCEV *&start, const SCEV *&stride, const Loop &loop) const {
    const auto *walk = dyn_cast<SCEVAddRecExpr>(start);
    if (!walk || walk->getLoop() != &loop || !walk->isAffine())
      return evolution_.isLoopInvariant(start, &loop);
    start = walk->getStart();
    stride = walk->getOperand(1);
    return true;
  }

  /// Makes a test of one iteration hold for all. A distance must stay on one side of its range.
  bool spread(Assumption &test, const Loop &loop) const {
    const auto isFixed = [&](const SCEV *value) {
      return evolution_.isLoopInvariant(value, &loop);
    };
    if (const auto *holds = std::get_if<assume::Holds>(&test))
      return isFixed(cast<SCEVComparePredicate>(holds->predicate)->getLHS());
    if (const auto *fact = std::get_if<assume::Distant>(&test)) {
      if (isFixed(fact->distance))
        return true;
      const SCEV *zero = evolution_.getZero(index_);
      test = assume::Apart{{fact->distance, zero, fact->distance, zero},
                           {plus(zero, fact->low), zero, plus(zero, fact->high), zero},
                           false};
    }
    auto &[first, second, mayTrail] = std::get<assume::Apart>(test);
    return all_of(std::array{&first, &second}, [&](Footprint *bytes) {
      return spread(bytes->low, bytes->lowStride, loop) &&
             spread(bytes->high, bytes->highStride, loop);
    });
  }

  void coverLoop() {
    Loop *loop = pass_.get<LoopAnalysis>().getLoopFor(&block_);
    std::vector<Assumption> tests = guard_.assumptions;
    if (!loop || loop->getNumBlocks() != 1 || !loop->getLoopPredecessor() ||
        !isa<BranchInst, SwitchInst>(loop->getLoopPredecessor()->getTerminator()) ||
        !all_of(tests, [&](Assumption &test) { return spread(test, *loop); }))
      return;
    const auto moves = [&](const SCEV *value) { return !evolution_.isLoopInvariant(value, loop); };
    if (any_of(used_, moves)) {
      const SCEV *repeats = evolution_.getBackedgeTakenCount(loop);
      if (isa<SCEVCouldNotCompute>(repeats) || !repeats->getType()->isIntegerTy() ||
          repeats->getType()->getIntegerBitWidth() > 64 ||
          !SCEVExpander(evolution_, "")
               .isSafeToExpandAt(repeats, loop->getLoopPredecessor()->getTerminator()))
        return;
      guard_.iterations = plus(evolution_.getNoopOrZeroExtend(repeats, index_), 1);
    }
    guard_.assumptions = std::move(tests);
    guard_.loop = loop;
  }

  BasicBlock &block_;
  const PassContext &pass_;
  ScalarEvolution &evolution_;
  Type *index_;
  Streams streams_;
  const Instruction *firstWrite_ = nullptr;
  DenseMap<unsigned, unsigned> numbers_;
  std::vector<Row> rows_;
  std::vector<Tile> tiles_;
  /// For two rows, the open range in which the first one's origin less the second's must not lie.
  std::map<std::pair<unsigned, unsigned>, std::optional<Span>> clashes_;
  SmallVector<const SCEV *> used_;
  SmallSetVector<Instruction *, 8> inputs_;
  BlockGuard guard_;
};

/// Whether the block has two neighbouring stores, from which packing could start.
bool hasStoreChain(const BasicBlock &block) {
  Streams streams;
  DenseSet<std::pair<unsigned, std::int64_t>> starts;
  return any_of(make_filter_range(block, IsaPred<StoreInst>), [&](const Instruction &store) {
    if (!hasFixedSize(store) || getLoadStoreType(&store)->isVectorTy())
      return false;
    const auto [stream, offset] = streams.addressOf(store);
    starts.insert({stream, offset});
    return starts.contains({stream, offset - bytesOf(store)}) ||
           starts.contains({stream, offset + bytesOf(store)});
  });
}

} // namespace

std::optional<BlockGuard> guardFor(BasicBlock &block, const PassContext &pass) {
  // Since the whole block then runs, each address in the test is that of a real access.
  const auto isObstacle = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const auto *local = dyn_cast<AllocaInst>(&instruction);
    if (instruction.isTerminator())
      return !isa<BranchInst, SwitchInst, ReturnInst>(instruction);
    return endsStretch(instruction) || instruction.isEHPad() ||
           instruction.getType()->isTokenTy() || (local && !local->isStaticAlloca()) ||
           (call && (call->cannotDuplicate() || call->isConvergent() || call->isMustTailCall()));
  };
  if (block.getDataLayout().getIndexSizeInBits(0) != 64 || !hasStoreChain(block) ||
      any_of(block, isObstacle))
    return std::nullopt;
  return OverlapSurvey(block, pass).run();
}

} // namespace lanewise::vectorize::slp
