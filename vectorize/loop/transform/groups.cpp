#include "vectorize/loop/transform/groups.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include <map>
#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Grouper {
public:
  Grouper(LoopPlan &plan, const Dependences &dependences)
      : plan_(plan), dependences_(dependences) {}

  void startAt(Recipe *first) {
    if (!mayJoin(first))
      return;
    const Access &access = plan_.accesses[first];
    const bool isFar = isInFarRows(access);
    const std::int64_t factor =
        (isFar ? TargetDescription::blockBits / 8 : std::abs(*constantOf(access.affine->stride))) /
        access.bytes;
    std::map<std::int64_t, Recipe *> members{{0, first}};
    Recipe *last = first;
    Recipes passed;
    for (Recipe *next = first->next(); next && !next->is(Op::Loop) && !next->is(Op::Break);
         next = next->next()) {
      if (!plan_.accesses.contains(next))
        continue;
      const auto element = elementOf(next, first);
      const bool fits = element && !members.contains(*element) &&
                        *element - members.begin()->first < factor &&
                        members.rbegin()->first - *element < factor;
      const auto dependsOnNext = [&](const Recipe *other) {
        return dependences_.connects(other, next);
      };
      if (fits && (first->is(Op::Store) || none_of(passed, dependsOnNext)))
        last = members[*element] = next;
      else if (first->is(Op::Store) && any_of(make_second_range(members), dependsOnNext))
        break;
      else
        passed.push_back(next);
    }
    if (isFar ? std::ssize(members) == factor : members.size() > 1)
      commit(members, first->is(Op::Load) ? first : last);
  }

private:
  bool mayJoin(Recipe *recipe) {
    const Access &access = plan_.accesses[recipe];
    const std::int64_t stride =
        std::abs(access.affine ? constantOf(access.affine->stride).value_or(0) : 0);
    return !access.group && !access.isDeferred && !plan_.serialCycleOf.contains(recipe) &&
           recipe->parent() &&
           (isInFarRows(access) ||
            (std::cmp_greater(stride, access.bytes) && stride % access.bytes == 0 &&
             stride / access.bytes <= maxGroupFactor));
  }

  /// How many elements past `first` the other access is, if they can be in one group.
  std::optional<std::int64_t> elementOf(Recipe *other, Recipe *first) {
    if (other->op() != first->op() || !mayJoin(other) || other->mask() != first->mask() ||
        other->data()->type() != first->data()->type() ||
        other->details.readsAhead != first->details.readsAhead)
      return std::nullopt;
    const Access &a = plan_.accesses[first];
    const Access &b = plan_.accesses[other];
    const auto sameTerm = [](const Affine::Term &x, const Affine::Term &y) {
      return x.loop == y.loop && x.step == y.step;
    };
    const auto bytes =
        constantOf(plan_.analyses.evolution.getMinusSCEV(b.affine->start, a.affine->start));
    if (!bytes || *bytes % a.bytes != 0 || a.affine->stride != b.affine->stride ||
        !std::ranges::equal(a.affine->inner, b.affine->inner, sameTerm))
      return std::nullopt;
    return *bytes / a.bytes;
  }

  void commit(const std::map<std::int64_t, Recipe *> &members, Recipe *leader) {
    const std::int64_t lowest = members.begin()->first;
    Group group{leader, Recipes(members.rbegin()->first - lowest + 1)};
    for (const auto &[element, member] : members) {
      group.members[element - lowest] = member;
      Access &access = plan_.accesses[member];
      access.group = plan_.groups.size();
      if (member == leader)
        continue;
      if (member->is(Op::Store)) {
        member->moveTo(leader->parent(), leader);
        continue;
      }
      member->moveTo(leader->parent(), leader->next());
      plan_.builder.moveBefore(leader);
      member->setOperand(
          0, plan_.builder.offset(leader->operand(0), plan_.builder.index(element * access.bytes)));
    }
    plan_.groups.push_back(std::move(group));
  }

  LoopPlan &plan_;
  const Dependences &dependences_;
};

} // namespace

bool isInFarRows(const Access &access) {
  if (!access.affine)
    return false;
  const auto stride = constantOf(access.affine->stride);
  return !stride || std::abs(*stride) > maxGroupFactor * access.bytes;
}

void formGroups(LoopPlan &plan, const Dependences &dependences) {
  Grouper grouper(plan, dependences);
  for (const Op op : {Op::Load, Op::Store})
    for (Recipe *recipe : recipesIn(plan.body))
      if (recipe->is(op))
        grouper.startAt(recipe);
}

} // namespace lanewise::vectorize
