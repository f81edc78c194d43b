#include "vectorize/normalize/fields.hpp"

using namespace llvm;

namespace lanewise::vectorize {

std::optional<Line> Fields::rolledLineOf(Value *first) {
  const auto course = lines_.courseOf(first);
  if (!course || !course->line.isExact || course->line.step % count_ != 0)
    return std::nullopt;
  Line line = course->line;
  line.step /= count_;
  return line;
}

Fields::Match Fields::match(Value *first, Value *other, unsigned field) {
  constexpr size_t maxComparisons = 20000;
  const std::tuple key(first, other, field);
  if (const auto known = matches_.find(key); known != matches_.end())
    return known->second;
  if (matches_.size() > maxComparisons)
    return Match::None;
  const Match result = compare(first, other, field);
  return matches_[key] = result;
}

Fields::Match Fields::compare(Value *first, Value *other, unsigned field) {
  const auto leafIf = [](bool isEqual) { return isEqual ? Match::Leaf : Match::None; };
  if (const auto states = states_.find(first); states != states_.end())
    return leafIf(states->second[field] == other);
  if (!body_.contains(first))
    return leafIf(first == other);
  if (const auto line = rolledLineOf(first)) {
    const auto later = rolledLineOf(other);
    return leafIf(later == line->movedBy(field * line->step));
  }
  const auto *a = cast<Instruction>(first);
  const auto *b = dyn_cast<Instruction>(other);
  if (!body_.contains(other) || isa<PHINode, FreezeInst>(a) ||
      !a->isSameOperationAs(b, Instruction::CompareIgnoringAlignment))
    return Match::None;
  const auto operandsMatch = [&](bool isSwapped) {
    return all_of(seq(a->getNumOperands()), [&](unsigned index) {
      return match(a->getOperand(index), b->getOperand(isSwapped && index < 2 ? 1 - index : index),
                   field) != Match::None;
    });
  };
  if (operandsMatch(false))
    return Match::Straight;
  const auto *test = dyn_cast<CmpInst>(a);
  const bool commutes = test ? test->isCommutative() : a->isCommutative();
  return commutes && operandsMatch(true) ? Match::Swapped : Match::None;
}

bool Fields::areAlike(const Tuple &tuple) {
  return all_of(seq(1U, count_), [&](unsigned field) {
    return match(tuple.front(), tuple[field], field) != Match::None;
  });
}

std::optional<SmallVector<Fields::Tuple>> Fields::group(SmallVector<Value *> values) {
  const auto tupleFrom = [&](Value *first) {
    Tuple tuple{first};
    SmallVector<Value *> rest = values;
    rest.erase(find(rest, first));
    for (unsigned field = 1; field < count_; ++field) {
      auto *member =
          find_if(rest, [&](Value *other) { return match(first, other, field) != Match::None; });
      if (member == rest.end())
        return Tuple();
      tuple.push_back(*member);
      rest.erase(member);
    }
    values = std::move(rest);
    return tuple;
  };
  if (values.size() % count_ != 0)
    return std::nullopt;
  SmallVector<Tuple> groups;
  for (size_t index = 0; index < values.size();) {
    if (Tuple tuple = tupleFrom(values[index]); tuple.empty())
      ++index;
    else
      groups.push_back(std::move(tuple));
  }
  return values.empty() ? std::optional(groups) : std::nullopt;
}

bool Fields::collect(const Tuple &tuple) {
  Value *first = tuple.front();
  if (!body_.contains(first) || states_.contains(first))
    return true;
  const bool isLeaf = match(first, tuple[1], 1) == Match::Leaf;
  if (const auto [known, isNew] = tuples_.try_emplace(first, tuple); !isNew || isLeaf)
    return known->second == tuple;
  return all_of(seq(cast<User>(first)->getNumOperands()), [&](unsigned index) {
    Tuple operands;
    for (const auto [field, member] : enumerate(tuple)) {
      const bool isSwapped = field > 0 && match(first, member, field) == Match::Swapped;
      operands.push_back(
          cast<User>(member)->getOperand(isSwapped && index < 2 ? 1 - index : index));
    }
    return collect(operands);
  });
}

} // namespace lanewise::vectorize
