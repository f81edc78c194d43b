// Small tables live in registers, and a look-up is a permute: one for each register of the table,
// with the index's higher bits choosing among them.
//
// The table is loaded whole ahead of the loop, so all of it must be known to exist, and no store of
// the loop may touch it.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/target/instructions.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned blockBytes = TargetDescription::blockBits / 8;

/// A periodic index reaches every entry in the stage's first step, so they all exist.
std::optional<Table> periodicTable(const Step &step, const Recipe *load) {
  const Address address = Address::of(load->operand(0));
  const auto period = address.terms.size() == 1
                          ? periodOf(step.source, unextended(address.terms.front().index))
                          : std::nullopt;
  if (!period || *period > step.lanes() || step.isMasked || load->mask() ||
      load->parent() != step.source.body || !step.source.breaks().empty() ||
      !step.source.isInvariant(address.base) || address.terms.front().index->is(Op::SExt))
    return std::nullopt;
  return Table{address.base, 0, address.constant, *period, true};
}

class Lookup {
public:
  Lookup(Step &step, unsigned bits, unsigned entries)
      : step_(step), build_(step.build), bits_(bits) {
    const TargetDescription &target = step.target;
    withinBlocks_ =
        bits == 8 && target.byteShuffle && (entries <= blockBytes || !target.permutes(bits));
    lanes_ = target.vectorBits / bits;
    if (withinBlocks_) {
      lanes_ = std::clamp(step.width, blockBytes, lanes_);
      reach_ = target.neon ? std::clamp(bit_ceil(entries), blockBytes, 4 * blockBytes) : blockBytes;
    } else if (target.permutes(bits) && (bits < 64 || target.maskRegisters)) {
      reach_ = target.maskRegisters && entries > lanes_ ? 2 * lanes_ : lanes_;
    }
    constexpr unsigned maxPermutes = 4;
    constexpr unsigned maxShuffles = 16;
    isPossible_ = entries <= reach_ * (withinBlocks_ ? maxShuffles : maxPermutes) &&
                  Log2_32_Ceil(entries) <= bits;
  }

  bool isPossible() const { return isPossible_; }

  Recipe *lookUp(Recipe *table, Recipe *indices) {
    Recipes pieces;
    for (unsigned start = 0; start < step_.width; start += lanes_) {
      Recipe *piece = build_.shuffle(indices, nullptr, lanes_,
                                     [&](int lane) { return start + lane % step_.width; });
      pieces.push_back(lookUp(table, piece, 0, std::max(reach_, bit_ceil(table->width()))));
    }
    return build_.slice(build_.concat(pieces), 0, step_.width);
  }

private:
  Recipe *lookUp(Recipe *table, Recipe *indices, unsigned first, unsigned entries) {
    if (entries > reach_) {
      const unsigned half = entries / 2;
      Recipe *low = lookUp(table, indices, first, half);
      if (first + half >= table->width())
        return low;
      // As a sign bit, which is what a blend tests.
      Recipe *bit = bits_ == 8 ? build_.bitCast(build_.binary(Op::Shl, build_.relane(indices, 16),
                                                              7 - Log2_32(half)),
                                                indices->type())
                               : build_.binary(Op::Shl, indices, bits_ - 1 - Log2_32(half));
      return build_.select(build_.compare(CmpInst::ICMP_SLT, bit, build_.zero(bit->type())),
                           lookUp(table, indices, first + half, half), low);
    }
    const auto registerFrom = [&](unsigned start) {
      return build_.shuffle(table, nullptr, lanes_, [&](unsigned lane) {
        return std::min(start + lane % reach_, table->width() - 1);
      });
    };
    if (withinBlocks_) {
      Recipes blocks;
      for (unsigned start = 0; start < reach_; start += blockBytes)
        blocks.push_back(registerFrom(first + start));
      const bool isTooHigh = table->width() > (step_.target.neon ? reach_ : 128);
      return native::shuffleBytes(build_, step_.target, blocks,
                                  isTooHigh ? build_.binary(Op::And, indices, reach_ - 1)
                                            : indices);
    }
    if (reach_ == lanes_)
      return native::permute(build_, registerFrom(first), indices);
    return native::permute(build_, registerFrom(first), registerFrom(first + lanes_), indices);
  }

  Step &step_;
  Builder &build_;
  unsigned bits_;
  bool withinBlocks_;
  bool isPossible_;
  /// Lanes in one permute, and the entries that it can reach.
  unsigned lanes_;
  unsigned reach_ = 0;
};

Recipe *gatherIfOutside(Step &step, Recipe *load, unsigned part, const Table &table,
                        Recipe *found) {
  constexpr double rarely = 0.01;
  Builder &build = step.build;
  Recipe *index = Address::of(load->operand(0)).terms.front().index;
  Recipe *entry = build.sub(step.vector(index->isExtension() ? index->operand(0) : index, part),
                            table.firstIndex);
  Recipe *outside = build.both(step.active(part, load->mask()),
                               build.compare(CmpInst::ICMP_UGT, entry, table.entries - 1));
  return build
      .when(
          build.any(outside), {found},
          [&] { return Recipes{gather(step, load, part, load->mask())}; }, rarely)
      .front();
}

} // namespace

bool lowerTableLookup(Step &step, Recipe *load) {
  auto table = tableOf(step.source, load);
  if (!table || table->mayExceed)
    if (const auto periodic = periodicTable(step, load))
      table = periodic;
  constexpr std::int64_t maxBytes = 1024;
  const unsigned bytes = load->bits() / 8;
  if (!table || (table->mayExceed && table->entries == 1) || step.width == 1 ||
      load->type()->isPointerTy() || step.source.accessOf(load).hasDependence)
    return false;
  const auto [index, scale] = Address::of(load->operand(0)).terms.front();
  if (scale <= 0 || scale % bytes != 0 || table->entries > maxBytes / scale)
    return false;
  Lookup lookup(step, load->bits(), table->entries);
  if (!lookup.isPossible())
    return false;

  Builder &build = step.build;
  const std::int64_t pitch = scale / bytes;
  Recipe *whole = build.ahead(step.loop(), [&] {
    return build.load(build.vectorType(load->bits(), (table->entries - 1) * pitch + 1),
                      build.offset(step.uniform(table->base), build.index(table->firstByte)));
  });
  Recipe *entries =
      build.shuffle(whole, nullptr, table->entries, [&](int entry) { return entry * pitch; });
  step.define(load, step.eachPart([&, index = index](unsigned part) {
    // An inactive lane's index may be poison, which must not spread to its neighbours.
    Recipe *indices =
        build.sub(build.resize(step.vector(index, part), load->bits()), table->firstIndex);
    if (load->mask())
      indices = build.freeze(indices);
    Recipe *found = build.cast(Op::BitCast, lookup.lookUp(entries, indices), load->type());
    return table->mayExceed ? gatherIfOutside(step, load, part, *table, found) : found;
  }));
  step.note("table in registers", whole);
  return true;
}

} // namespace lanewise::vectorize
