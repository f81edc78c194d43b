// Rolls up a loop that was unrolled by hand, so that its lanes use adjacent elements.
//
//     s0 += x[i] * y[i];                s0 += x[j] * y[j];
//     s1 += x[i + 1] * y[i + 1];        for twice as many iterations
//
// Each field then runs whole before the next. Accesses whose order that changes must not meet. A
// carried value either passes through the fields in order, or gathers its terms with an operation
// that allows any order. A search stops the copy, and the source does that iteration again.
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/normalize/accumulators.hpp"
#include "vectorize/normalize/fields.hpp"
#include "vectorize/normalize/reshapings.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

using Tuple = Fields::Tuple;

class Reroller {
public:
  Reroller(Stretch &stretch, unsigned count)
      : stretch_(stretch), body_(stretch.body()), lines_(stretch.lines()), count_(count),
        fields_(body_, lines_, count) {
    for (Instruction *instruction : body_.instructions())
      positions_.try_emplace(instruction, positions_.size());
  }

  bool analyze() {
    return matchPhis() && matchStores() && matchExits() &&
           all_of(roots_, [&](const Tuple &tuple) { return fields_.collect(tuple); }) &&
           keepOrder() && poolAccumulators();
  }

  void rewrite();

private:
  /// A phi that is no counter, and the first field's values that go into it.
  struct Carried {
    PHINode *phi;
    std::optional<Accumulator> accumulator;
    SmallVector<Value *> inputs;
  };

  bool matchPhis();
  bool matchChain(PHINode &phi);
  bool matchTerms(const Accumulator &accumulator);
  bool matchStores();
  bool matchExits();
  bool keepOrder();
  bool keepOrder(const Tuple &early, const Tuple &late);
  bool poolAccumulators() const { return pooled_.empty() || pool(stretch_, pooled_); }
  DenseMap<Value *, Value *> copyFirstField(IRBuilder<> &ir);

  Stretch &stretch_;
  const Body &body_;
  Lines &lines_;
  unsigned count_;
  Fields fields_;
  DenseMap<const Value *, unsigned> positions_;

  SmallVector<PHINode *> counters_;
  SmallVector<Carried, 2> carried_;
  SmallVector<Accumulator, 0> pooled_;
  SmallVector<Tuple> roots_;
  /// The first field's test that ends a search, and its outcome if so.
  Value *found_ = nullptr;
  bool foundWhen_ = false;
  SmallVector<Value *> limits_;
};

bool Reroller::matchTerms(const Accumulator &accumulator) {
  const auto groups = fields_.group(accumulator.terms);
  if (!groups)
    return false;
  carried_.push_back({accumulator.phi, accumulator,
                      map_to_vector(*groups, [](const Tuple &tuple) { return tuple.front(); })});
  append_range(roots_, *groups);
  return true;
}

/// If the fields update the phi in turn, they have equal shares of its cycle.
bool Reroller::matchChain(PHINode &phi) {
  SmallPtrSet<const Value *, 16> derived{&phi};
  SmallVector<Instruction *> cycle;
  const auto closes = [&](const Use &use) { return use.getUser() == &phi; };
  for (Instruction *instruction : body_.instructions())
    if (!isa<PHINode>(instruction) &&
        any_of(instruction->operands(), [&](Value *input) { return derived.contains(input); }) &&
        body_.feeds(instruction, closes)) {
      derived.insert(instruction);
      cycle.push_back(instruction);
    }
  if (cycle.empty() || cycle.size() % count_ != 0 || cycle.back() != body_.next(phi) ||
      any_of(make_pointee_range(cycle), roundsInOrder))
    return false;
  Tuple results;
  for (unsigned field = 1; field <= count_; ++field)
    results.push_back(cycle[field * cycle.size() / count_ - 1]);
  Tuple states{&phi};
  append_range(states, drop_end(results));
  if (any_of(states, [&](Value *state) { return state->getType() != phi.getType(); }))
    return false;
  fields_.bind(states);
  carried_.push_back({&phi, std::nullopt, {results.front()}});
  roots_.push_back(results);
  return true;
}

bool Reroller::matchPhis() {
  SmallVector<Accumulator, 4> accumulators;
  for (PHINode &phi : body_.header()->phis()) {
    // A promoted cell is stored from the phi's next value, which a counter no longer has.
    const auto course = lines_.courseOf(&phi);
    const bool isCell = &phi != stretch_.counter() && !stretch_.originalOf(&phi);
    if (course && course->line.isExact && !isCell)
      counters_.push_back(&phi);
    else if (const auto accumulator = Accumulator::of(body_, phi))
      accumulators.push_back(*accumulator);
    else if (!matchChain(phi))
      return false;
  }
  if (!all_of(roots_, [&](const Tuple &tuple) { return fields_.areAlike(tuple); }))
    return false;
  for (const Accumulator &accumulator : accumulators)
    if (!matchTerms(accumulator))
      pooled_.push_back(accumulator);
  if (pooled_.empty())
    return true;
  Accumulator all = pooled_.front();
  for (const Accumulator &other : drop_begin(pooled_))
    append_range(all.terms, other.terms);
  return matchTerms(all);
}

bool Reroller::matchStores() {
  SmallVector<Value *> stores;
  copy_if(body_.accesses(), std::back_inserter(stores), IsaPred<StoreInst>);
  const auto groups = fields_.group(stores);
  if (groups)
    append_range(roots_, *groups);
  return groups.has_value();
}

/// Also checks that the body is a single path.
bool Reroller::matchExits() {
  SmallVector<Value *> tests;
  for (const auto [block, next] : zip(body_.blocks, drop_begin(body_.blocks))) {
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || next->getSinglePredecessor() != block)
      return false;
    if (branch->isUnconditional())
      continue;
    const bool leavesWhen = branch->getSuccessor(0) != next;
    if (is_contained(body_.blocks, branch->getSuccessor(leavesWhen ? 0 : 1)))
      return false;
    SmallVector<Value *> pending{branch->getCondition()};
    while (!pending.empty()) {
      Value *test = pending.pop_back_val();
      Value *first = nullptr;
      Value *second = nullptr;
      if (leavesWhen ? match(test, m_LogicalOr(m_Value(first), m_Value(second)))
                     : match(test, m_LogicalAnd(m_Value(first), m_Value(second)))) {
        pending.append({second, first});
      } else if (test != ConstantInt::getBool(test->getContext(), !leavesWhen)) {
        if (!tests.empty() && leavesWhen != foundWhen_)
          return false;
        foundWhen_ = leavesWhen;
        tests.push_back(test);
      }
    }
  }
  if (tests.empty())
    return !roots_.empty();
  // In source order, no field reads what the source would not.
  const Tuple tuple(tests.begin(), tests.end());
  if (!roots_.empty() || tuple.size() != count_ || !fields_.areAlike(tuple))
    return false;
  found_ = tuple.front();
  roots_.push_back(tuple);
  return true;
}

/// In the rolled loop, `early` comes before `late` in each field.
bool Reroller::keepOrder(const Tuple &early, const Tuple &late) {
  SmallVector<std::pair<Instruction *, Instruction *>> swapped;
  for (const auto [f, first] : enumerate(early))
    for (const auto [g, second] : enumerate(late)) {
      auto *a = cast<Instruction>(first);
      auto *b = cast<Instruction>(second);
      if (a != b && (f <= g) != (positions_[a] < positions_[b]) &&
          stretch_.source().mayAlias(stretch_.originalOf(a), stretch_.originalOf(b)))
        swapped.emplace_back(a, b);
    }
  if (swapped.empty())
    return true;
  const auto sweepOf = [&](const Tuple &tuple) -> std::optional<Sweep> {
    auto *first = cast<Instruction>(tuple.front());
    const auto line = fields_.rolledLineOf(getLoadStorePointerOperand(first));
    if (!line)
      return std::nullopt;
    const std::int64_t reach = line->step * (count_ - 1);
    return Sweep{lines_.addressOf(first)->movedBy(std::min<std::int64_t>(reach, 0)),
                 std::abs(reach) + bytesOf(first)};
  };
  const auto first = sweepOf(early);
  const auto second = sweepOf(late);
  if (!first || !second)
    return false;
  Limits &limits = stretch_.limits();
  if (first->line.step != second->line.step) {
    limits_.push_back(limits.whileApart(*first, *second));
    return true;
  }

  // They meet only if the distance between their bases is in (low, high).
  std::int64_t low = INT64_MAX;
  std::int64_t high = INT64_MIN;
  for (const auto &[a, b] : swapped) {
    const std::int64_t meeting = (lines_.addressOf(a)->offset - first->line.offset) -
                                 (lines_.addressOf(b)->offset - second->line.offset);
    const std::int64_t known = second->line.offset - first->line.offset;
    if (first->line.isParallelTo(second->line) && known > meeting - bytesOf(b) &&
        known < meeting + bytesOf(a))
      return false;
    low = std::min(low, meeting - bytesOf(b));
    high = std::max(high, meeting + bytesOf(a));
  }
  if (!first->line.isParallelTo(second->line)) {
    Value *past = limits.distance(first->line.movedBy(low + 1), second->line);
    limits_.push_back(limits.ifTrue(
        limits.ir.CreateICmpUGE(past, limits.ir.getInt64(high - low - 1)), limits.unlimited()));
  }
  return true;
}

bool Reroller::keepOrder() {
  const auto accesses = filter_to_vector(
      body_.accesses(), [&](Instruction *access) { return fields_.tuples().contains(access); });
  for (const auto [index, early] : enumerate(accesses))
    for (Instruction *late : drop_begin(accesses, index))
      if ((isa<StoreInst>(early) || isa<StoreInst>(late)) &&
          !keepOrder(fields_.tuples().lookup(early), fields_.tuples().lookup(late)))
        return false;
  return true;
}

DenseMap<Value *, Value *> Reroller::copyFirstField(IRBuilder<> &ir) {
  DenseMap<Value *, Value *> copies;
  for (Instruction *first : body_.instructions()) {
    const auto *const entry = fields_.tuples().find(first);
    if (entry == fields_.tuples().end())
      continue;
    if (const auto line = fields_.rolledLineOf(first)) {
      copies[first] = stretch_.valueAt(*line, stretch_.counter(), ir);
      continue;
    }
    Instruction *copy = first->clone();
    copy->dropUBImplyingAttrsAndMetadata();
    copy->dropPoisonGeneratingMetadata();
    AAMDNodes tags = first->getAAMetadata();
    for (Value *member : entry->second) {
      copy->andIRFlags(member);
      tags = tags.merge(cast<Instruction>(member)->getAAMetadata());
    }
    copy->setAAMetadata(tags);
    if (auto *load = dyn_cast<LoadInst>(copy))
      load->setAlignment(Align(1));
    else if (auto *store = dyn_cast<StoreInst>(copy))
      store->setAlignment(Align(1));
    for (Use &operand : copy->operands())
      if (Value *rolled = copies.lookup(operand))
        operand = rolled;
    ir.SetCurrentDebugLocation(first->getDebugLoc());
    copies[first] = ir.Insert(copy);
  }
  return copies;
}

void Reroller::rewrite() {
  const auto stores = filter_to_vector(body_.accesses(), IsaPred<StoreInst>);
  IRBuilder<> ir(body_.latch(), body_.latch()->begin());
  const auto copies = copyFirstField(ir);
  const auto rolled = [&](Value *first) { return copies.lookup_or(first, first); };

  // A pooled accumulator keeps its value, unless it is the one that takes all terms.
  for (const Accumulator &accumulator : pooled_)
    if (&accumulator != pooled_.begin())
      stretch_.resumeWith(*accumulator.phi,
                          accumulator.phi->getIncomingValueForBlock(body_.preheader));
  for (const auto &[phi, accumulator, inputs] : carried_) {
    Value *next = phi;
    for (Value *input : inputs)
      next = accumulator ? accumulator->combine(ir, next, rolled(input)) : rolled(input);
    // A use after the copy is the store of a promoted cell.
    body_.next(*phi)->replaceUsesWithIf(next, [&](const Use &use) {
      return use.getUser() == phi || !body_.contains(use.getUser());
    });
    stretch_.resumeWith(*phi, next);
  }

  stretch_.repeat(count_);
  Value *iterations = stretch_.length();
  IRBuilder<> after(&stretch_.exits().front().place->getParent()->front());
  if (found_) {
    stretch_.stopIf(foundWhen_ ? rolled(found_) : ir.CreateNot(rolled(found_)));
    iterations = after.CreateUDiv(stretch_.counter(), after.getInt64(count_));
  }
  for (PHINode *phi : counters_)
    stretch_.resumeWith(*phi, stretch_.valueAt(lines_.courseOf(phi)->line, iterations, after));

  for (Value *limit : limits_)
    stretch_.limitTo(limit);
  for (PHINode *phi : counters_)
    stretch_.limitToCourseOf(phi);
  for (const auto &[first, tuple] : fields_.tuples())
    if (fields_.rolledLineOf(first))
      for (Value *member : tuple)
        stretch_.limitToCourseOf(member);
  for (Instruction *store : stores)
    store->eraseFromParent();
  for (const auto [block, next] : zip(body_.blocks, drop_begin(body_.blocks)))
    if (auto *branch = cast<BranchInst>(block->getTerminator()); branch->isConditional())
      branch->setCondition(ir.getInt1(branch->getSuccessor(0) == next));
}

/// How many adjacent elements the first moving access would cover in an iteration.
unsigned likelyCount(Stretch &stretch) {
  constexpr std::int64_t maxCount = 32;
  for (Instruction *access : stretch.body().accesses())
    if (const auto line = stretch.lines().addressOf(access); line && line->step != 0) {
      const std::int64_t count = std::abs(line->step) / bytesOf(access);
      return line->step % bytesOf(access) == 0 && count <= maxCount ? count : 0;
    }
  return 0;
}

} // namespace

void reroll(Stretch &stretch) {
  const unsigned count = likelyCount(stretch);
  if (count < 2)
    return;
  separateProducts(stretch.body());
  stretch.lines().forget();
  Reroller reroller(stretch, count);
  if (!reroller.analyze())
    return;
  reroller.rewrite();
  stretch.credit("rerolled");
}

} // namespace lanewise::vectorize
