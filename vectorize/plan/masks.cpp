#include "vectorize/plan/masks.hpp"

#include <bitset>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Evaluates masks for every assignment to the conditions in them at once.
class TruthTables {
public:
  static constexpr unsigned maxConditions = 10;
  using Table = std::bitset<size_t{1} << maxConditions>;

  Table of(Recipe *mask) {
    if (!mask || mask->isAllOnes())
      return Table().set();
    if (mask->isZero() || overflowed())
      return {};
    if (const auto known = tables_.find(mask); known != tables_.end())
      return known->second;
    const Table table = evaluate(mask);
    return tables_[mask] = table;
  }

  Table of(const Conjunction &literals) {
    Table table = Table().set();
    for (const auto [condition, inverted] : literals)
      table &= inverted ? ~of(condition) : of(condition);
    return table;
  }

  bool overflowed() const { return conditions_ > maxConditions; }

private:
  Table evaluate(Recipe *mask) {
    const auto operand = [&](unsigned index) { return of(mask->operand(index)); };
    switch (mask->op()) {
    case Op::And:
      return operand(0) & operand(1);
    case Op::Or:
      return operand(0) | operand(1);
    case Op::Xor:
      return operand(0) ^ operand(1);
    case Op::Select:
      return (operand(0) & operand(1)) | (~operand(0) & operand(2));
    default:
      return newCondition();
    }
  }

  Table newCondition() {
    const unsigned bit = conditions_++;
    Table table;
    for (size_t row = 0; row < table.size(); ++row)
      table[row] = ((row >> bit) & 1) != 0;
    return table;
  }

  DenseMap<Recipe *, Table> tables_;
  unsigned conditions_ = 0;
};

void addConjuncts(Literal literal, SmallVectorImpl<Literal> &found) {
  Recipe *mask = literal.condition;
  if (mask->is(Op::Xor) && mask->operand(1)->isAllOnes()) {
    addConjuncts({mask->operand(0), !literal.inverted}, found);
    return;
  }
  const bool isSelect = mask->is(Op::Select);
  const bool splits = literal.inverted
                          ? mask->is(Op::Or) || (isSelect && mask->operand(1)->isAllOnes())
                          : mask->is(Op::And) || (isSelect && mask->operand(2)->isZero());
  // Shared subformulas could otherwise be visited exponentially often.
  constexpr size_t maxConjuncts = 32;
  if (!splits || found.size() >= maxConjuncts) {
    found.push_back(literal);
    return;
  }
  addConjuncts({mask->operand(0), literal.inverted}, found);
  addConjuncts({mask->operand(isSelect && literal.inverted ? 2 : 1), literal.inverted}, found);
}

} // namespace

bool implies(Recipe *premise, Recipe *conclusion) {
  if (premise == conclusion || !conclusion)
    return true;
  TruthTables tables;
  const bool holds = (tables.of(premise) & ~tables.of(conclusion)).none();
  return holds && !tables.overflowed();
}

bool coverAll(ArrayRef<Recipe *> masks) {
  TruthTables tables;
  TruthTables::Table covered;
  for (Recipe *mask : masks)
    covered |= tables.of(mask);
  return covered.all() && !tables.overflowed();
}

bool coverAll(ArrayRef<Conjunction> cases, const Conjunction &premise) {
  TruthTables tables;
  TruthTables::Table covered = ~tables.of(premise);
  for (const Conjunction &literals : cases)
    covered |= tables.of(literals);
  return covered.all() && !tables.overflowed();
}

Conjunction conjunctsOf(Literal whole) {
  Conjunction found;
  addConjuncts(whole, found);
  return found;
}

} // namespace lanewise::vectorize
