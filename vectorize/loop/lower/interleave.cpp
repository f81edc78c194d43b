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

class Interleaver {
public:
  Interleaver(Step &step, Recipe *leader, ArrayRef<Recipe *> members, std::int64_t stride)
      : step_(step), build_(step.build), leader_(leader), members_(members), stride_(stride),
        lane_((leader->is(Op::Load) ? leader : leader->operand(1))->type()),
        bytes_(laneBits(lane_) / 8), factor_(std::abs(stride) / bytes_), width_(step.width) {
    details_.readsAhead = leader->details.readsAhead;
  }

  bool isPossible() const {
    const bool hasGaps = count(members_, nullptr) + factor_ - members_.size() > 0;
    const bool needsMask = (leader_->mask() && leader_->mask()->varying) || step_.active(0) ||
                           (hasGaps && leader_->is(Op::Store));
    return width_ > 1 && (!needsMask || step_.target.masksMemory(laneBits(lane_)));
  }

  void load() {
    Recipes present;
    copy_if(members_, std::back_inserter(present), [](const Recipe *member) { return member; });
    const Recipes skipped(present.size() * step_.parts, build_.zero(step_.vectorType(lane_)));
    const Recipes values = step_.branchOnUniformMask(leader_, skipped, [&](Recipe *mask) {
      const Recipes whole = step_.eachPart([&](unsigned part) { return loadRows(part, mask); });
      Recipes fields;
      for (auto [field, member] : enumerate(members_))
        for (unsigned part = 0; member && part < step_.parts; ++part)
          fields.push_back(
              build_.shuffle(whole[part], nullptr, width_, [&, field = field](int lane) {
                return positionOf(rowOf(lane) * factor_ + field, step_.active(part, mask));
              }));
      return fields;
    });
    for (auto [index, member] : enumerate(present))
      step_.define(member, ArrayRef(values).slice(index * step_.parts, step_.parts));
    step_.note("interleave group", values.front());
  }

  void store() {
    step_.branchOnUniformMask(leader_, {}, [&](Recipe *mask) {
      for (unsigned part = 0; part < step_.parts; ++part) {
        Recipes fields(factor_, build_.poison(step_.vectorType(lane_)));
        for (auto [field, member] : zip(fields, members_))
          if (member)
            field = step_.vector(member->operand(1), part);
        Recipe *rows =
            build_.shuffle(build_.concat(fields), nullptr, width_ * factor_, [&](int element) {
              return element % factor_ * width_ + rowOf(element / factor_);
            });
        step_.note("interleave group",
                   build_.store(lowestAddress(part), rows, elementMask(step_.active(part, mask)),
                                details_));
      }
      return Recipes();
    });
  }

private:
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
    if (mask || trailingGap() == 0)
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

} // namespace

bool lowerInterleaved(Step &step, Recipe *access, std::int64_t stride) {
  const Access &info = step.source.accesses.find(access)->second;
  const std::int64_t factor = std::abs(stride) / info.bytes;
  if (stride % info.bytes != 0 || factor < 2 || factor > maxGroupFactor)
    return false;
  const Group alone{access, {access}};
  const Group &group = info.group ? step.source.groups[*info.group] : alone;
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
