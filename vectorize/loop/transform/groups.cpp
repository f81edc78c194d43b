// Brings the accesses to the fields of a record together.
//
//     a = x[2i];  y[i] = a;  b = x[2i + 1]        a = x[2i];  b = x[2i + 1];  y[i] = a
//
// None passes an access that it depends on. Guards are built later, for the order that results.
#include "vectorize/loop/transform/groups.hpp"

#include "vectorize/analysis/accesses.hpp"
#include "vectorize/analysis/shapes.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool followsCounter(const Recipe *index, unsigned depth = 0) {
  constexpr unsigned maxDepth = 6;
  return index->countsUp() ||
         (depth < maxDepth && index->varying && index->isSpeculatable() &&
          any_of(
              index->operands(),
              [&](const Recipe *operand) { return followsCounter(operand, depth + 1); }));
}

/// Whether a load with an index of its own is likely to need no gather as it is.
bool avoidsGather(const LoopPlan &plan, const Recipe *load) {
  const std::int64_t bytes = load->bits() / 8;
  if (const auto table = tableOf(plan, load);
      table && table->entries <= (plan.analyses.target.maskRegisters ? 512 : 64) / bytes)
    return true;
  const Address address = Address::of(load->operand(0));
  const Address::Term *term = address.varyingTerm();
  return term && term->scale == bytes && followsCounter(term->index);
}

std::int64_t recordSizeOf(const Access &access) {
  if (access.packing)
    return std::abs(access.packing->stride);
  return access.affine ? std::abs(constantOf(access.affine->stride).value_or(0)) : 0;
}

class Gatherer {
public:
  Gatherer(LoopPlan &plan, const Dependences &dependences)
      : plan_(plan), dependences_(dependences) {}

  void startAt(Recipe *first) {
    if (!mayJoin(first))
      return;
    Record record{first, {{0, first}}, recordSizeOf(plan_.accesses[first])};
    const bool stores = first->is(Op::Store);
    Recipes passed;
    for (Recipe *next = first->next(); next && !next->is(Op::Loop) && !next->is(Op::Break);
         next = next->next()) {
      if (!plan_.accesses.contains(next))
        continue;
      const auto dependsOnNext = [&](const Recipe *other) {
        return dependences_.connects(other, next);
      };
      const auto offset = offsetOf(next, first);
      if (offset && hasRoom(record, *offset, plan_.accesses[next].bytes) &&
          (stores || none_of(passed, dependsOnNext))) {
        record.fields[*offset] = next;
        record.leader = stores ? next : first;
      } else if (stores && any_of(make_second_range(record.fields), dependsOnNext)) {
        break;
      } else {
        passed.push_back(next);
      }
    }
    commit(record);
  }

  std::vector<Record> records;

private:
  bool mayJoin(Recipe *recipe) {
    const Access &access = plan_.accesses[recipe];
    if (taken_.contains(recipe) || access.isDeferred || access.ring || !recipe->parent() ||
        plan_.serialCycleOf.contains(recipe) || !recipe->operand(0)->varying)
      return false;
    if (access.packing || (access.affine && constantOf(access.affine->stride)))
      return recordSizeOf(access) > access.bytes;
    return access.affine || (recipe->is(Op::Load) && !avoidsGather(plan_, recipe));
  }

  bool hasRoom(const Record &record, std::int64_t offset, std::int64_t bytes) const {
    const std::int64_t room = record.size && record.size <= maxRecordBytes
                                  ? record.size
                                  : TargetDescription::blockBits / 8;
    return all_of(record.fields, [&](const auto &field) {
      const std::int64_t end = field.first + plan_.accessOf(field.second).bytes;
      return (end <= offset || offset + bytes <= field.first) &&
             std::max(end, offset + bytes) - std::min(field.first, offset) <= room;
    });
  }

  /// How many bytes past `first` the other access is, if they can be in one record.
  std::optional<std::int64_t> offsetOf(Recipe *other, Recipe *first) {
    if (other->op() != first->op() || !mayJoin(other) ||
        other->data()->width() != first->data()->width() || other->mask() != first->mask() ||
        (other->details.readsAhead != first->details.readsAhead && !plan_.exits().empty()))
      return std::nullopt;
    const Access &a = plan_.accesses[first];
    const Access &b = plan_.accesses[other];
    const auto between = [&](const SCEV *from, const SCEV *to) {
      const auto bytes = constantOf(plan_.analyses.evolution.getMinusSCEV(to, from));
      return bytes && isInt<32>(*bytes) ? bytes : std::nullopt;
    };
    if (a.affine.has_value() != b.affine.has_value() ||
        a.packing.has_value() != b.packing.has_value())
      return std::nullopt;
    if (a.packing)
      return a.packing->counter == b.packing->counter && a.packing->stride == b.packing->stride
                 ? between(a.packing->start, b.packing->start)
                 : std::nullopt;
    if (a.affine) {
      const auto sameStep = [](const Affine::Term &x, const Affine::Term &y) {
        return x.loop == y.loop && x.step == y.step;
      };
      return a.affine->stride == b.affine->stride &&
                     std::ranges::equal(a.affine->inner, b.affine->inner, sameStep)
                 ? between(a.affine->start, b.affine->start)
                 : std::nullopt;
    }
    const Address here = Address::of(first->operand(0));
    const Address there = Address::of(other->operand(0));
    const auto sameTerm = [](const Address::Term &x, const Address::Term &y) {
      return x.index == y.index && x.scale == y.scale;
    };
    return here.base == there.base && std::ranges::equal(here.terms, there.terms, sameTerm) &&
                   isInt<31>(here.constant) && isInt<31>(there.constant)
               ? std::optional(there.constant - here.constant)
               : std::nullopt;
  }

  void commit(const Record &found) {
    Recipe *leader = found.leader;
    Record &record = records.emplace_back(Record{leader, {}, found.size});
    const std::int64_t origin =
        find_if(found.fields, [&](const auto &field) { return field.second == leader; })->first;
    const bool readsAhead = any_of(make_second_range(found.fields),
                                   [](const Recipe *field) { return field->details.readsAhead; });
    for (const auto &[offset, field] : found.fields) {
      record.fields[offset - origin] = field;
      taken_.insert(field);
      field->details.readsAhead = readsAhead;
      if (field == leader)
        continue;
      if (field->is(Op::Store)) {
        field->moveTo(leader->parent(), leader);
        continue;
      }
      field->moveTo(leader->parent(), leader->next());
      plan_.builder.moveBefore(leader);
      field->setOperand(0, plan_.builder.offset(leader->operand(0), plan_.builder.index(offset)));
    }
  }

  LoopPlan &plan_;
  const Dependences &dependences_;
  SmallPtrSet<const Recipe *, 16> taken_;
};

} // namespace

bool isInFarRows(const Access &access) {
  if (!access.affine)
    return false;
  const auto stride = constantOf(access.affine->stride);
  return !stride || std::abs(*stride) > maxGroupFactor * access.bytes;
}

std::vector<Record> gatherRecords(LoopPlan &plan, const Dependences &dependences) {
  Gatherer gatherer(plan, dependences);
  for (const Op op : {Op::Load, Op::Store})
    for (Recipe *recipe : recipesIn(plan.body))
      if (recipe->is(op))
        gatherer.startAt(recipe);
  return std::move(gatherer.records);
}

} // namespace lanewise::vectorize
