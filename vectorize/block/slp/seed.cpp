#include "vectorize/block/slp/seed.hpp"

#include "vectorize/block/lanes/assemble.hpp"
#include "vectorize/block/slp/likeness.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

/// A longer chain or group is taken in parts.
constexpr size_t maxMembers = 64;

template <typename Kind> Seeds halves(ArrayRef<Instruction *> members) {
  Seeds parts;
  const size_t half = PowerOf2Ceil(members.size()) / 2;
  for (const ArrayRef<Instruction *> part :
       {members.take_front(half), members.take_back(std::max<size_t>(2, members.size() - half))})
    if (part.size() > 1 && part.size() < members.size())
      parts.push_back(std::make_unique<Kind>(part));
  return parts;
}

/// Stores to neighbouring elements, or several such rows of one length.
class StoreChain final : public Seed {
public:
  explicit StoreChain(ArrayRef<Instruction *> stores, size_t rows = 1)
      : Seed(stores), row_(stores.size() / rows) {}

  std::string describe() const override { return std::to_string(members().size()) + " stores"; }
  Seeds split() const override { return isTile() ? Seeds() : halves<StoreChain>(members()); }
  bool isTile() const override { return row_ < members().size(); }

  SmallVector<unsigned, 4> slices(const TargetDescription &target) const override {
    const unsigned count = members().size();
    const unsigned bits = 8 * bytesOf(*members().front());
    SmallSetVector<unsigned, 4> sizes;
    if (isTile()) {
      for (unsigned size = row_; size < count; size *= 2)
        sizes.insert(size);
      return {sizes.begin(), sizes.end()};
    }
    for (unsigned size = TargetDescription::blockBits; size <= target.vectorBits; size *= 2)
      if (size / bits < count)
        sizes.insert(size / bits);
    if (bit_floor(count) < count)
      sizes.insert(bit_floor(count));
    // Rows of an odd length, as in a 3 by 3 matrix, or short rows of narrow results.
    for (const unsigned row : {3U, 4U, 5U, 6U, 7U})
      if (row < count && count % row == 0)
        sizes.insert(row);
    return {sizes.begin(), sizes.end()};
  }

  bool plant(PackGraph &graph, const Strategy &strategy, Workspace &work,
             Choices & /*choices*/) override {
    const size_t perRegister = work.draft.target().vectorBits / 8 / bytesOf(*members().front());
    const size_t perStore = std::min(perRegister, row_);
    parts_.clear();
    for (ArrayRef<Instruction *> rest = members(); rest.size() > 1;) {
      ArrayRef<Instruction *> stores =
          rest.take_front(strategy.slice ? strategy.slice : rest.size());
      rest = rest.drop_front(stores.size());
      stores = stores.drop_back(stores.size() % perRegister == 1 ? 1 : 0);
      const auto values =
          map_to_vector<16>(stores, [](Instruction *store) { return store->getOperand(0); });
      const Pack &sink = addSink(graph, values, /*isPinned=*/true);
      for (size_t first = 0; first < stores.size(); first += perStore) {
        const auto part = stores.drop_front(first).take_front(perStore);
        Instruction *last = *max_element(
            part, [&](Instruction *a, Instruction *b) { return work.draft.precedes(a, b); });
        if (!work.scheduler.join(part, last))
          return false;
        parts_.push_back({part, last, &sink, first});
      }
    }
    return true;
  }

  bool harvest(Emission &emission, Workspace &work) override {
    Value *vector = nullptr;
    for (Part &part : parts_) {
      IRBuilderBase &ir = work.draft.at(part.last);
      const size_t count = part.stores.size();
      // The rows of a tile are put in order together, and then cut apart.
      const size_t step = isTile() ? emission.lanesPerRegister(getLoadStoreType(part.last)) : 1;
      const size_t start = alignDown(part.first, step);
      const Inputs lanes(
          ArrayRef(part.sink->operand(0)).drop_front(start).take_front(std::max(step, count)));
      if (start == part.first)
        vector = emission.gather(lanes, getLoadStoreType(part.last), PowerOf2Ceil(lanes.size()));
      const auto [pointer, alignment] =
          work.memory.pointerTo(*part.last, work.memory.addressOf(*part.stores.front()).offset);
      part.made = ir.CreateAlignedStore(slice(work.draft, vector, part.first - start, count),
                                        pointer, alignment);
      AAMDNodes aliasing = part.last->getAAMetadata();
      for (Instruction *store : part.stores) {
        aliasing = aliasing.merge(store->getAAMetadata());
        work.draft.remove(*store);
      }
      part.made->setAAMetadata(aliasing);
    }
    return true;
  }

  /// Loads have moved up to meet the stores, and a store may have had to wait for its vector.
  bool isSafe(Workspace &work) const override {
    return all_of(parts_,
                  [&](const Part &part) { return work.memory.canMove(part.stores, part.made); });
  }

private:
  /// The stores of one register.
  struct Part {
    ArrayRef<Instruction *> stores;
    Instruction *last;
    const Pack *sink;
    size_t first;
    Instruction *made = nullptr;
  };

  size_t row_;
  SmallVector<Part, 4> parts_;
};

/// Joins the short chains of one length and one base pointer.
Seeds tilesOf(const Seeds &chains, Memory &memory, const TargetDescription &target) {
  MapVector<std::tuple<const Value *, const Type *, size_t>, SmallVector<Instruction *, 16>> alike;
  for (const auto &chain : chains) {
    const Instruction &first = *chain->members().front();
    const size_t length = chain->members().size();
    // A row of one value is a broadcast, and has no work to share.
    const auto valueOf = [](const Instruction *store) { return store->getOperand(0); };
    if (!all_equal(map_range(chain->members(), valueOf)) && isPowerOf2_64(length) &&
        16 * length * bytesOf(first) <= target.vectorBits)
      append_range(alike[{memory.baseOf(first), getLoadStoreType(&first), length}],
                   chain->members());
  }
  Seeds tiles;
  for (const auto &[key, stores] : alike) {
    const size_t length = std::get<2>(key);
    for (size_t first = 0; first + length < stores.size(); first += maxMembers) {
      const auto tile = ArrayRef(stores).drop_front(first).take_front(maxMembers);
      tiles.push_back(std::make_unique<StoreChain>(tile, tile.size() / length));
    }
  }
  return tiles;
}

/// The back end joins stores of the pieces of one word into one store, with or without a byte swap.
bool storesOneWord(ArrayRef<Instruction *> stores) {
  SmallPtrSet<const Value *, 2> words;
  for (Instruction *store : stores) {
    Value *word = nullptr;
    if (!match(store->getOperand(0),
               m_Trunc(m_CombineOr(m_Shr(m_Value(word), m_ConstantInt()), m_Value(word)))))
      return false;
    words.insert(word);
  }
  return 2 * words.size() <= stores.size();
}

class InsertChain final : public Seed {
public:
  explicit InsertChain(Instruction *last) : Seed(last) {}

  static LaneMap lanesOf(Instruction *last) { return traceLanes(last, IsaPred<InsertElementInst>); }

  std::string describe() const override { return "a vector of scalars"; }

  bool plant(PackGraph &graph, const Strategy & /*strategy*/, Workspace & /*work*/,
             Choices & /*choices*/) override {
    lanes_ = lanesOf(members().front());
    sink_ = &addSink(
        graph,
        map_to_vector<16>(
            lanes_, [](const Lane &lane) { return lane.isOfVector() ? nullptr : lane.value; }),
        /*isPinned=*/true);
    return true;
  }

  bool harvest(Emission &emission, Workspace &work) override {
    Instruction *last = members().front();
    Type *type = last->getType()->getScalarType();
    work.draft.at(last);
    Value *gathered = emission.gather(sink_->operand(0), type, lanes_.size());
    LaneMap lanes = lanes_;
    for (auto [index, lane] : enumerate(lanes))
      if (lane.value && !lane.isOfVector())
        lane = {gathered, static_cast<int>(index)};
    return work.scheduler.replace(*last, assemble(work.draft, lanes, type));
  }

private:
  LaneMap lanes_;
  const Pack *sink_ = nullptr;
};

/// The phis' users are all outsiders, so there is nothing to harvest.
class PhiGroup final : public Seed {
public:
  using Seed::Seed;

  std::string describe() const override { return std::to_string(members().size()) + " variables"; }
  Seeds split() const override { return halves<PhiGroup>(members()); }

  bool plant(PackGraph &graph, const Strategy & /*strategy*/, Workspace & /*work*/,
             Choices & /*choices*/) override {
    addSink(graph, SmallVector<Value *, 16>(members()), /*isPinned=*/false);
    return true;
  }
  bool harvest(Emission & /*emission*/, Workspace & /*work*/) override { return true; }
};

} // namespace

SmallVector<unsigned, 4> Seed::slices(const TargetDescription & /*target*/) const { return {}; }

Seeds findStoreChains(BasicBlock &block, Memory &memory, const TargetDescription &target) {
  SmallVector<Instruction *, 16> all;
  for (Instruction &instruction : block)
    if (isa<StoreInst>(instruction) && isLaneAccess(&instruction))
      all.push_back(&instruction);
  if (all.size() < 2)
    return {};
  // The second store to an element belongs with the second stores to its neighbours.
  using Row = std::tuple<unsigned, const Type *, unsigned>;
  MapVector<Row, std::map<std::int64_t, Instruction *>> rows;
  DenseMap<std::pair<unsigned, std::int64_t>, unsigned> visits;
  for (Instruction *store : all) {
    const unsigned run = memory.runOf(*store);
    const std::int64_t offset = memory.addressOf(*store).offset;
    rows[{run, getLoadStoreType(store), visits[{run, offset}]++}][offset] = store;
  }
  Seeds seeds;
  for (const auto &[row, stores] : rows) {
    SmallVector<Instruction *, 16> chain;
    for (const auto &[offset, store] : stores) {
      chain.push_back(store);
      if (chain.size() < maxMembers && stores.contains(offset + bytesOf(*store)) &&
          stores.upper_bound(offset)->first == offset + bytesOf(*store))
        continue;
      if (chain.size() > 1 && !storesOneWord(chain))
        seeds.push_back(std::make_unique<StoreChain>(chain));
      chain.clear();
    }
  }
  Seeds tiles = tilesOf(seeds, memory, target);
  std::ranges::move(seeds, std::back_inserter(tiles));
  return tiles;
}

Seeds findInsertChains(BasicBlock &block) {
  Seeds seeds;
  for (Instruction &instruction : block) {
    if (!isa<InsertElementInst>(instruction) || !isMove(&instruction) ||
        !isa<InsertElementInst>(instruction.getOperand(0)) ||
        all_of(instruction.users(), IsaPred<InsertElementInst>))
      continue;
    if (count_if(InsertChain::lanesOf(&instruction), [](const Lane &lane) {
          return lane.value && !lane.isOfVector() &&
                 (isLanewise(lane.value) || isa<LoadInst, PHINode, CallInst>(lane.value));
        }) > 1)
      seeds.push_back(std::make_unique<InsertChain>(&instruction));
  }
  return seeds;
}

Seeds findPhiGroups(BasicBlock &block) {
  MapVector<std::pair<const Type *, unsigned>, SmallVector<Instruction *, 8>> groups;
  for (PHINode &phi : block.phis()) {
    const auto isCounterStep = [&](const Use &value) {
      return match(value.get(), m_Add(m_Specific(&phi), m_Constant()));
    };
    if (!isLaneType(phi.getType()) || any_of(phi.incoming_values(), isCounterStep))
      continue;
    unsigned family = 0;
    for (const Value *value : phi.incoming_values())
      family = std::max(family, isLanewise(value) ? familyOf(value) : 0);
    if (auto &group = groups[{phi.getType(), family}]; family && group.size() < maxMembers)
      group.push_back(&phi);
  }
  Seeds seeds;
  for (const auto &[key, group] : groups)
    if (group.size() > 1)
      seeds.push_back(std::make_unique<PhiGroup>(group));
  return seeds;
}

} // namespace lanewise::vectorize::slp
