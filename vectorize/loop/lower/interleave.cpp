// Strided accesses as whole vectors and shuffles.
//
//     x[2 * i], x[2 * i + 1]        w = load <2W x T>;  even = shuffle w;  odd = shuffle w
//
// A load may read the gaps between its elements, but nothing before the first or after the last. A
// store writes no gap.
#include "vectorize/loop/lower/planes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/groups.hpp"
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The value of which this one is some bits, and the first of those.
std::pair<Recipe *, unsigned> originOf(Recipe *field) {
  Recipe *whole = field->is(Op::Trunc) ? field->operand(0) : field;
  const APInt *start =
      whole->is(Op::LShr) || whole->is(Op::AShr) ? whole->operand(1)->integer() : nullptr;
  return start ? std::pair<Recipe *, unsigned>(whole->operand(0), start->getLimitedValue(64))
               : std::pair(whole, 0U);
}

class Interleaver {
public:
  Interleaver(Step &step, Recipe *leader, ArrayRef<Recipe *> members, std::int64_t stride)
      : step_(step), build_(step.build), leader_(leader), members_(members), stride_(stride),
        lane_(leader->data()->type()), bytes_(laneBits(lane_) / 8),
        factor_(std::abs(stride) / bytes_), width_(step.width) {
    details_.readsAhead = leader->details.readsAhead;
  }

  bool isPossible() const {
    const bool hasGaps = count(members_, nullptr) + factor_ - members_.size() > 0;
    const bool masksLanes = (leader_->mask() && leader_->mask()->varying) || step_.active(0);
    const bool masksGaps = hasGaps && leader_->is(Op::Store);
    // A store for each element is quicker than AMD's masked stores of AVX2.
    if (masksGaps && !masksLanes && !step_.target.masksStoresQuickly(laneBits(lane_)))
      return false;
    const bool needsMask = masksLanes || masksGaps;
    const bool readsAround =
        leader_->is(Op::Load) && !step_.active(0) && step_.source.analyses.options.readAhead;
    return width_ > 1 && (!needsMask || readsAround || step_.target.masksMemory(laneBits(lane_)));
  }

  void load() {
    Recipes present;
    copy_if(members_, std::back_inserter(present), [](const Recipe *member) { return member; });
    const Recipes skipped(present.size() * step_.parts, build_.zero(step_.vectorType(lane_)));
    const Recipes values = step_.branchOnUniformMask(leader_, skipped, [&](Recipe *mask) {
      if (!mask && holdsRecordsInLanes())
        return loadRecords();
      Recipes fields(skipped.size());
      for (unsigned part = 0; part < step_.parts; ++part) {
        const Recipe *lanes = step_.active(part, mask);
        const auto positions =
            map_to_vector<64>(seq(width_ * factor_), [&](unsigned element) -> int {
              return std::min(positionOf(element, lanes), width_ * factor_ - 1);
            });
        for (auto [index, field] : enumerate(
                 splitRows(step_, members_, part, loadRows(part, mask), positions, stride_ < 0)))
          fields[index * step_.parts + part] = field;
      }
      return fields;
    });
    for (auto [index, member] : enumerate(present))
      step_.define(member, ArrayRef(values).slice(index * step_.parts, step_.parts));
    step_.note("interleave group", values.front());
  }

  void store() {
    step_.branchOnUniformMask(leader_, {}, [&](Recipe *mask) {
      for (unsigned part = 0; part < step_.parts; ++part)
        if (!mask && holdsRecordsInLanes() &&
            std::cmp_equal(count_if(members_, std::identity()), factor_))
          storeRecords(part);
        else
          storeRows(part, step_.active(part, mask));
      return Recipes();
    });
  }

private:
  bool holdsRecordsInLanes() const {
    return step_.keepsRecords && stride_ > 0 && stride_ <= 8 && isPowerOf2_64(stride_) &&
           lane_->isIntegerTy() && !step_.active(0);
  }

  /// If the records end in a gap, the second half of a vector moves back to end with its last
  /// field.
  Recipes loadRecords() {
    const unsigned pieces = trailingGap() ? 2 : 1;
    const unsigned bits = 8 * stride_;
    const Recipes records = step_.eachPart([&](unsigned part) {
      Recipes halves;
      for (unsigned piece = 0; piece < pieces; ++piece) {
        const unsigned back = piece * trailingGap() * bytes_;
        Recipe *address =
            build_.offset(lowestAddress(part), build_.index(piece * width_ / 2 * stride_ - back));
        halves.push_back(build_.binary(
            Op::LShr,
            build_.load(build_.vectorType(bits, width_ / pieces), address, nullptr, details_),
            8 * back));
      }
      return build_.concat(halves);
    });
    Recipes fields;
    for (auto [field, member] : enumerate(members_))
      for (unsigned part = 0; member && part < step_.parts; ++part)
        fields.push_back(
            build_.resize(build_.binary(Op::LShr, records[part], 8 * bytes_ * field), 8 * bytes_));
    step_.note("records in lanes", records.front());
    return fields;
  }

  void storeRecords(unsigned part) {
    Recipe *records = build_.zero(build_.vectorType(8 * stride_, width_));
    for (unsigned first = 0, end = 1; first < factor_; first = end++) {
      // Fields that are cut from one value in order need not be cut at all.
      const auto [whole, start] = originOf(members_[first]->operand(1));
      while (end < factor_ &&
             originOf(members_[end]->operand(1)) ==
                 std::pair(whole, start + 8 * bytes_ * (end - first)) &&
             start + 8 * bytes_ * (end + 1 - first) <= whole->bits())
        ++end;
      // A field that is poison must not spoil its neighbours.
      Recipe *value = build_.freeze(
          end == first + 1 ? step_.vector(members_[first]->operand(1), part)
                           : build_.binary(Op::LShr, step_.vector(whole, part), start));
      value = build_.binary(Op::And, build_.resize(value, records->bits()),
                            maxUIntN(8 * bytes_ * (end - first)));
      records = build_.binary(Op::Or, build_.binary(Op::Shl, value, 8 * bytes_ * first), records);
    }
    step_.note("records in lanes", build_.store(lowestAddress(part), records, nullptr, details_));
  }

  void storeRows(unsigned part, Recipe *lanes) {
    Recipes stores(members_);
    stores.resize(factor_);
    const bool isComputed = computesRows(step_, stores);
    const Recipes vectors = isComputed || permutesRegisters(step_, 8 * bytes_)
                                ? rowsToStore(step_, stores, part, lanes, stride_ < 0)
                                : Recipes{joinPlanes(step_, stores, part, stride_ < 0)};
    Recipe *mask = elementMask(lanes);
    for (auto [index, vector] : enumerate(vectors)) {
      const unsigned start = index * width_;
      step_.note(isComputed ? "whole rows" : "interleave group",
                 build_.store(build_.offset(lowestAddress(part), build_.index(start * bytes_)),
                              vector, build_.slice(mask, start, vector->width()), details_));
    }
  }

  /// Rows go by address, so a negative stride reverses them.
  unsigned rowOf(unsigned lane) const { return stride_ > 0 ? lane : width_ - 1 - lane; }
  unsigned trailingGap() const { return factor_ - members_.size(); }

  /// Without a mask, no vector may start later than this element.
  unsigned lastStart() const { return (factor_ - 1) * width_ - trailingGap(); }

  /// Where an element is in what `loadRows` gives.
  unsigned positionOf(unsigned element, const Recipe *mask) const {
    const bool isInLast = element / width_ * width_ > lastStart();
    return !mask && isInLast ? element + trailingGap() : element;
  }

  Recipe *lowestAddress(unsigned part) {
    const std::int64_t field = find(members_, leader_) - members_.begin();
    return build_.offset(firstAddress(step_, leader_),
                         build_.index(stride_ * (part * width_ + rowOf(0)) - field * bytes_));
  }

  Recipe *elementMask(Recipe *lanes) {
    const unsigned elements = width_ * factor_;
    Recipe *present = build_.integers(1, elements, [&](unsigned element) {
      return element % factor_ < members_.size() && members_[element % factor_] ? -1 : 0;
    });
    if (!lanes)
      return present;
    Recipe *spread = build_.shuffle(lanes, nullptr, elements,
                                    [&](int element) { return rowOf(element / factor_); });
    return build_.binary(Op::And, spread, present);
  }

  Recipe *loadRows(unsigned part, Recipe *sourceMask) {
    Recipe *address = lowestAddress(part);
    Recipe *mask = step_.active(part, sourceMask);
    if (mask && !step_.target.masksMemory(8 * bytes_)) {
      address = readableLanes(step_, address, stride_ < 0 ? build_.reversed(mask) : mask,
                              members_.size() * bytes_, factor_ * bytes_);
      return build_.concat(map_to_vector<4>(seq(factor_), [&](unsigned index) {
        return build_.load(step_.vectorType(lane_),
                           build_.offset(address, build_.index(index * width_ * bytes_)), nullptr,
                           {.readsAhead = true});
      }));
    }
    // The back end has sequences for taking a whole load apart, which rows do not need.
    if (mask || (trailingGap() == 0 && !permutesRegisters(step_, 8 * bytes_) && !step_.keepsRows))
      return build_.load(FixedVectorType::get(lane_, width_ * factor_), address,
                         mask ? elementMask(mask) : nullptr, details_);
    // A vector that would pass the last element moves back to end with it.
    Recipes vectors;
    for (unsigned index = 0; index < factor_; ++index) {
      const std::int64_t element = std::min(index * width_, lastStart());
      vectors.push_back(build_.load(step_.vectorType(lane_),
                                    build_.offset(address, build_.index(element * bytes_)), nullptr,
                                    details_));
    }
    return build_.concat(vectors);
  }

  Step &step_;
  Builder &build_;
  Recipe *leader_;
  ArrayRef<Recipe *> members_;
  std::int64_t stride_;
  Type *lane_;
  unsigned bytes_;
  unsigned factor_;
  unsigned width_;
  /// The members' alias tags and alignments may differ, so the group has none.
  Details details_;
};

/// How much of their gap goes ahead of some stores. Their vectors had best start with a record, to
/// be aligned, and no later than what the next step loads, which would wait for them.
size_t leadingGapOf(const LoopPlan &source, ArrayRef<Recipe *> stores, std::int64_t factor) {
  ScalarEvolution &evolution = source.analyses.evolution;
  const Access &first = source.accessOf(stores.front());
  const std::int64_t gap = factor - std::ssize(stores);
  if (!first.affine)
    return gap;
  std::int64_t bytes =
      mod(splitConstant(evolution, first.affine->start).first, factor * first.bytes);
  for (const auto &[recipe, other] : source.accesses)
    if (recipe->is(Op::Load) && other.affine && other.affine->stride == first.affine->stride)
      bytes = std::max(
          bytes,
          constantOf(evolution.getMinusSCEV(first.affine->start, other.affine->start)).value_or(0));
  return std::min(divideCeilSigned(bytes, std::int64_t{first.bytes}), gap);
}

} // namespace

Group groupOf(const LoopPlan &source, const Recipe *access) {
  const auto group = source.accessOf(access).group;
  auto *self = const_cast<Recipe *>(access);
  return group ? source.groups[*group] : Group{self, {self}};
}

bool lowerInterleaved(Step &step, Recipe *access, std::int64_t stride) {
  const Access &info = step.source.accessOf(access);
  const std::int64_t factor = std::abs(stride) / info.bytes;
  if (stride % info.bytes != 0 || factor < 2 || factor > maxGroupFactor)
    return false;
  Group group = groupOf(step.source, access);
  if (access->is(Op::Store) && stride > 0 && (!step.keepsRows || group.members.size() <= 1))
    group.members.insert(group.members.begin(), leadingGapOf(step.source, group.members, factor),
                         nullptr);
  Interleaver interleaver(step, group.leader, group.members, stride);
  if (!interleaver.isPossible())
    return false;
  if (access == group.leader && access->is(Op::Load))
    interleaver.load();
  else if (access == group.leader)
    interleaver.store();
  return true;
}

} // namespace lanewise::vectorize
