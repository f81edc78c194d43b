// Neighbouring elements in rows that are far apart, as a tile that is transposed in registers.
//
//     a[i * n], ..., a[i * n + 3]       one 128-bit load for each lane, and 8 shuffles
//
// Rows are joined into vectors as they are loaded, so that all shuffles stay within 128-bit blocks,
// where they are cheapest. Exactly the bytes of the source's accesses are touched.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/groups.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Transposer {
public:
  Transposer(Step &step, const Group &group)
      : step_(step), build_(step.build), group_(group), access_(step.source.accessOf(group.leader)),
        columns_(group.members.size()) {}

  bool isPossible() const {
    for (const Recipe *inner = group_.leader; inner != step_.source.body; inner = inner->parent())
      if ((inner->mask() && inner->mask()->varying) || (inner->is(Op::Loop) && inner->varying))
        return false;
    return step_.width >= columns_ && step_.source.breaks().empty() &&
           (!step_.isMasked || group_.leader->is(Op::Load));
  }

  void load() {
    Type *lane = group_.leader->type();
    const Recipes skipped(columns_ * step_.parts, build_.zero(step_.vectorType(lane)));
    const Recipes values = step_.branchOnUniformMask(group_.leader, skipped, [&](Recipe *) {
      Recipes all(skipped.size());
      for (unsigned part = 0; part < step_.parts; ++part) {
        SmallVector<Recipes, 4> rows(columns_);
        for (unsigned row = 0; row < step_.width; ++row)
          rows[row % columns_].push_back(
              build_.load(FixedVectorType::get(lane, columns_), addressOf(part, row)));
        const Recipes columns = transposed(
            map_to_vector<4>(rows, [&](const Recipes &blocks) { return build_.concat(blocks); }));
        for (auto [number, column] : enumerate(columns))
          all[number * step_.parts + part] = column;
      }
      return all;
    });
    for (auto [number, member] : enumerate(group_.members))
      step_.define(member, ArrayRef(values).slice(number * step_.parts, step_.parts));
    step_.note(technique, values.front());
  }

  void store() {
    step_.branchOnUniformMask(group_.leader, {}, [&](Recipe *) {
      for (unsigned part = 0; part < step_.parts; ++part) {
        const Recipes rows = transposed(map_to_vector<4>(group_.members, [&](Recipe *member) {
          return step_.vector(member->operand(1), part);
        }));
        for (unsigned row = 0; row < step_.width; ++row) {
          Recipe *block = build_.slice(rows[row % columns_], alignDown(row, columns_), columns_);
          step_.note(technique, build_.store(addressOf(part, row), block));
        }
      }
      return Recipes();
    });
  }

private:
  static constexpr std::string_view technique = "register transpose";

  /// In a partial step, an inactive lane reads the row of the nearest active one.
  Recipe *addressOf(unsigned part, unsigned row) {
    Recipe *lane = build_.index(part * step_.width + row);
    if (step_.isMasked)
      lane = build_.intrinsic(Intrinsic::umin,
                              {build_.intrinsic(Intrinsic::umax, {lane, step_.activeBegin()}),
                               build_.add(step_.activeEnd(), -1)});
    const std::int64_t column = find(group_.members, group_.leader) - group_.members.begin();
    Recipe *first =
        build_.offset(firstAddress(step_, group_.leader), build_.index(-column * access_.bytes));
    return build_.offset(first,
                         build_.mul(lane, step_.lowered.plan.liveIn(access_.affine->stride)));
  }

  /// Transposes the square that the vectors have in each block. A round moves one bit from the
  /// number of the vector to the number of the element, and one back.
  Recipes transposed(Recipes vectors) {
    const unsigned half = columns_ / 2;
    for (unsigned round = 1; round < columns_; round *= 2) {
      Recipes next;
      for (unsigned number = 0; number < columns_; ++number)
        next.push_back(build_.shuffle(vectors[number / 2], vectors[number / 2 + half], step_.width,
                                      [&](unsigned lane) -> int {
                                        return lane % 2 * step_.width + alignDown(lane, columns_) +
                                               number % 2 * half + lane % columns_ / 2;
                                      }));
      vectors = next;
    }
    return vectors;
  }

  Step &step_;
  Builder &build_;
  const Group &group_;
  const Access &access_;
  unsigned columns_;
};

} // namespace

bool lowerTransposed(Step &step, Recipe *access) {
  const Access &info = step.source.accessOf(access);
  if (!info.group || !isInFarRows(info))
    return false;
  const Group &group = step.source.groups[*info.group];
  Transposer transposer(step, group);
  if (!transposer.isPossible())
    return false;
  if (access == group.leader && access->is(Op::Load))
    transposer.load();
  else if (access == group.leader)
    transposer.store();
  return true;
}

} // namespace lanewise::vectorize
