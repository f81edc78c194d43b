// Strided accesses as whole vectors and shuffles.
//
//     x[2 * i], x[2 * i + 1]        w = load <2W x T>;  even = shuffle w;  odd = shuffle w
//
// A load may read the gaps between its elements, but nothing before the first or after the last. A
// store writes no gap.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/groups.hpp"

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
    return width_ > 1 && (!needsMask || step_.target.masksMemory(laneBits(lane_)));
  }

  void load() {
    Recipes present;
    copy_if(members_, std::back_inserter(present), [](const Recipe *member) { return member; });
    const Recipes skipped(present.size() * step_.parts, build_.zero(step_.vectorType(lane_)));
    const Recipes values = step_.branchOnUniformMask(leader_, skipped, [&](Recipe *mask) {
      if (!mask && holdsRecordsInLanes())
        return loadRecords();
      const Recipes whole = step_.eachPart([&](unsigned part) {
        step_.defineRows(leader_, part, {loadRows(part, mask), step_.active(part, mask)});
        return step_.rowsOf(leader_, part).whole;
      });
      Recipes fields;
      for (auto [field, member] : enumerate(members_))
        for (unsigned part = 0; member && part < step_.parts; ++part) {
          const Recipe *lanes = step_.active(part, mask);
          SmallVector<int, 64> positions;
          for (unsigned element = 0; element < width_ * factor_; ++element)
            positions.push_back(std::min(positionOf(element, lanes), width_ * factor_ - 1));
          fields.push_back(fieldOf(whole[part], positions, field));
        }
      return fields;
    });
    for (auto [index, member] : enumerate(present))
      step_.define(member, ArrayRef(values).slice(index * step_.parts, step_.parts));
    step_.note("interleave group", values.front());
  }

  void store() {
    step_.branchOnUniformMask(leader_, {}, [&](Recipe *mask) {
      for (unsigned part = 0; part < step_.parts; ++part) {
        if (!mask && holdsRecordsInLanes() &&
            std::cmp_equal(count_if(members_, std::identity()), factor_)) {
          storeRecords(part);
          continue;
        }
        if (step_.keepsRows && members_.front() && members_.size() > 1) {
          storeComputedRows(part, mask);
          continue;
        }
        Recipes fields(factor_, build_.poison(step_.vectorType(lane_)));
        for (auto [field, member] : zip(fields, members_))
          if (member)
            field = step_.vector(member->operand(1), part);
        if (stride_ < 0)
          for (Recipe *&field : fields)
            field = build_.reversed(field);
        storeRows(lowestAddress(part), interleaved(fields), elementMask(step_.active(part, mask)));
      }
      return Recipes();
    });
  }

  Recipe *pickElements(unsigned part, ArrayRef<Element> elements) {
    const auto [whole, mask] = step_.rowsOf(leader_, part);
    SmallVector<int, 64> positions;
    for (const auto [index, element] : enumerate(elements)) {
      // An element that is of no interest comes from where it is least likely to need moving.
      const size_t field = element.recipe ? find(members_, element.recipe) - members_.begin()
                                          : std::min(index % factor_, members_.size() - 1);
      positions.push_back(positionOf(rowOf(element.lane) * factor_ + field, mask));
    }
    return pick(whole, positions);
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

  void storeComputedRows(unsigned part, Recipe *sourceMask) {
    Recipes fields(factor_);
    for (auto [field, member] : zip(fields, members_))
      field = member ? member->operand(1) : nullptr;
    Recipe *lanes = step_.active(part, sourceMask);
    Recipe *mask = elementMask(lanes);
    for (auto [index, vector] : enumerate(computeRows(step_, fields, part, lanes, stride_ < 0)))
      step_.note(
          "whole rows",
          build_.store(build_.offset(lowestAddress(part), build_.index(index * width_ * bytes_)),
                       vector, build_.slice(mask, index * width_, width_), details_));
  }

  /// Where any two registers can be permuted in one instruction, the shuffles are spelled out
  /// register by register. Elsewhere the back end knows sequences for whole groups.
  bool permutesRegisters() const {
    return step_.target.maskRegisters && step_.target.permutes(8 * bytes_);
  }

  /// The given lanes of `whole`, taken from one more of its vectors with each shuffle.
  Recipe *pick(Recipe *whole, ArrayRef<int> positions) {
    if (!permutesRegisters())
      return build_.shuffle(whole, nullptr, positions);
    const auto [lowest, highest] = std::ranges::minmax(positions);
    const unsigned width = positions.size();
    const unsigned first = lowest / width;
    Recipe *picked = build_.slice(whole, first * width, width);
    for (unsigned next = first + 1; next == first + 1 || next <= highest / width; ++next)
      picked = build_.shuffle(picked, build_.slice(whole, next * width, width), width,
                              [&](unsigned lane) -> int {
                                const unsigned vector = positions[lane] / width;
                                if (vector >= next)
                                  return vector == next ? width + positions[lane] % width : -1;
                                return next == first + 1 ? positions[lane] % width : lane;
                              });
    return picked;
  }

  /// One field of the rows whose elements are at `positions`. Long rows are first thinned out to
  /// every other element, which half of the fields share.
  Recipe *fieldOf(Recipe *rows, ArrayRef<int> positions, unsigned field) {
    const unsigned count = positions.size() / width_;
    const auto picked = [&](auto elementOf) {
      return pick(rows, map_to_vector<64>(seq(width_), [&](unsigned lane) {
                    return positions[elementOf(lane)];
                  }));
    };
    if (count % 2 != 0 || count == 2 || !permutesRegisters() ||
        8 * bytes_ * positions.size() <= 2 * size_t{step_.target.vectorBits})
      return picked([&](unsigned lane) { return rowOf(lane) * count + field; });
    Recipes halves;
    for (unsigned start = 0; start < positions.size(); start += 2 * width_)
      halves.push_back(picked([&](unsigned lane) { return start + 2 * lane + field % 2; }));
    return fieldOf(build_.concat(halves), to_vector<64>(seq<int>(positions.size() / 2)), field / 2);
  }

  Recipe *interleaved(ArrayRef<Recipe *> fields) {
    const unsigned count = fields.size();
    const auto positionAt = [&](unsigned element) {
      return element % count * width_ + element / count;
    };
    if (count == 1 || !permutesRegisters())
      return build_.shuffle(build_.concat(fields), nullptr, width_ * count, positionAt);
    Recipes vectors;
    if (count % 2 == 0) {
      std::array<Recipes, 2> halves;
      for (auto [index, field] : enumerate(fields))
        halves[index % 2].push_back(field);
      Recipe *even = interleaved(halves[0]);
      Recipe *odd = interleaved(halves[1]);
      for (unsigned index = 0; index < count; ++index) {
        const unsigned start = index / 2 * width_;
        vectors.push_back(build_.shuffle(
            build_.slice(even, start, width_), build_.slice(odd, start, width_), width_,
            [&](int lane) { return lane % 2 * width_ + (index % 2 * width_ + lane) / 2; }));
      }
      return build_.concat(vectors);
    }
    for (unsigned index = 0; index < count; ++index)
      vectors.push_back(
          pick(build_.concat(fields),
               map_to_vector<64>(seq(index * width_, (index + 1) * width_),
                                 [&](unsigned element) -> int { return positionAt(element); })));
    return build_.concat(vectors);
  }

  void storeRows(Recipe *address, Recipe *rows, Recipe *mask) {
    const unsigned lanes = permutesRegisters() ? width_ : rows->width();
    for (unsigned start = 0; start < rows->width(); start += lanes)
      step_.note("interleave group",
                 build_.store(build_.offset(address, build_.index(start * bytes_)),
                              build_.slice(rows, start, lanes), build_.slice(mask, start, lanes),
                              details_));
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
    if (mask || (trailingGap() == 0 && !permutesRegisters()))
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

Group groupOf(const Step &step, Recipe *access) {
  const auto group = step.source.accessOf(access).group;
  return group ? step.source.groups[*group] : Group{access, {access}};
}

} // namespace

Recipe *rowsLeaderOf(const Step &step, Recipe *load) {
  if (!load->is(Op::Load))
    return nullptr;
  Recipe *leader = groupOf(step, load).leader;
  const Recipe *whole = step.rowsOf(leader, 0).whole;
  return whole && step.build.isInScope(whole) ? leader : nullptr;
}

Recipe *pickFromRows(Step &step, Recipe *leader, unsigned part, ArrayRef<Element> elements) {
  const Group group = groupOf(step, leader);
  return Interleaver(step, leader, group.members, *Address::of(leader->operand(0)).stride())
      .pickElements(part, elements);
}

bool lowerInterleaved(Step &step, Recipe *access, std::int64_t stride) {
  const Access &info = step.source.accessOf(access);
  const std::int64_t factor = std::abs(stride) / info.bytes;
  if (stride % info.bytes != 0 || factor < 2 || factor > maxGroupFactor)
    return false;
  Group group = groupOf(step, access);
  // The gap goes on the side that is done with, or the next step's loads would wait for this store.
  if (access->is(Op::Store) && stride > 0 && (!step.keepsRows || group.members.size() <= 1))
    group.members.insert(group.members.begin(), factor - group.members.size(), nullptr);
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
