#include "vectorize/block/lanes/draft.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/cost/prices.hpp"

#include <llvm/Transforms/Utils/Local.h>

#include "vectorize/loop/scalar_ir.hpp"
#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {

/// The room between the numbers of two instructions, and how much of it a new one takes.
constexpr std::uint64_t numberGap = std::uint64_t{1} << 40;
constexpr std::uint64_t numberStep = std::uint64_t{1} << 24;

namespace {

/// Outside a loop that keeps it in a register, a vector of constants is read from memory.
double constantPrice(const Instruction &instruction) {
  const auto isRead = [&](const Use &use) {
    const auto *constant = dyn_cast<Constant>(use);
    return constant && use->getType()->isVectorTy() && !constant->isNullValue() &&
           !(instruction.isShift() && constant->getSplatValue(true));
  };
  return !isMove(&instruction) && !isa<PHINode, StoreInst>(instruction) &&
                 any_of(instruction.operands(), isRead)
             ? 0.4
             : 0;
}

} // namespace

Draft::Draft(Function &function, const TargetDescription &target, LoopInfo &loops,
             DominatorTree &dominators)
    : target_(target), loops_(loops), dominators_(dominators),
      ir_(function.getContext(), ConstantFolder(),
          IRBuilderCallbackInserter([this](Instruction *instruction) { place(instruction); })) {}

Draft::~Draft() {
  undo();
  for (Instruction *instruction : buried_)
    instruction->deleteValue();
  for (Function *declaration : declared_)
    if (declaration->use_empty())
      declaration->eraseFromParent();
}

IRBuilderBase &Draft::at(Instruction *anchor) {
  ir_.SetInsertPoint(isa<PHINode>(anchor) ? &*anchor->getParent()->getFirstInsertionPt() : anchor);
  return ir_;
}

void Draft::place(Instruction *instruction) {
  created_.insert(instruction);
  BasicBlock *block = instruction->getParent();
  if (const auto *call = dyn_cast<CallBase>(instruction);
      call && call->getCalledFunction() && call->getCalledFunction()->hasOneUse())
    declared_.insert(call->getCalledFunction());
  if (isa<PHINode>(instruction))
    instruction->moveBefore(block->begin());
  for (const Loop *loop = loops_.getLoopFor(block);
       loop && isMove(instruction) && loop->hasLoopInvariantOperands(instruction);
       loop = loops_.getLoopFor(block)) {
    Instruction *entry =
        dominators_.getNode(loop->getHeader())->getIDom()->getBlock()->getTerminator();
    if (!isa<BranchInst>(entry) || loops_.getLoopDepth(entry->getParent()) >= loop->getLoopDepth())
      break;
    block = entry->getParent();
    instruction->moveBefore(entry->getIterator());
  }
  number(instruction);
  for (Value *operand : instruction->operand_values())
    if (auto *input = dyn_cast<Instruction>(operand);
        input && input->getParent() == block && precedes(instruction, input)) {
      instruction->moveAfter(input);
      number(instruction);
    }
}

void Draft::number(Instruction *instruction) {
  if (!numbered_.contains(instruction->getParent()))
    return;
  const std::uint64_t before = numbers_.lookup(instruction->getPrevNode());
  const std::uint64_t room = numbers_.lookup(instruction->getNextNode()) - before;
  if (room < 2)
    renumber(*instruction->getParent());
  else
    numbers_[instruction] =
        before + std::min(room > numberStep ? numberStep : room / 16 + 1, room / 2);
}

void Draft::renumber(const BasicBlock &block) {
  std::uint64_t next = 0;
  for (const Instruction &instruction : block)
    numbers_[&instruction] = next += numberGap;
}

bool Draft::precedes(const Instruction *first, const Instruction *second) {
  if (numbered_.insert(first->getParent()).second)
    renumber(*first->getParent());
  return numbers_.lookup(first) < numbers_.lookup(second);
}

bool Draft::dominates(const Value *value, const Instruction *place) {
  const auto *definition = dyn_cast<Instruction>(value);
  if (!definition)
    return true;
  return definition->getParent() == place->getParent() ? precedes(definition, place)
                                                       : dominators_.dominates(definition, place);
}

bool Draft::canFeed(const PHINode &phi) const {
  return all_of(phi.blocks(), [&](const BasicBlock *from) {
    return isa<BranchInst, SwitchInst>(from->getTerminator()) &&
           dominators_.isReachableFromEntry(from);
  });
}

Value *Draft::reuse(Value *value) {
  if (created_.empty() || created_.back() != value || !value->use_empty())
    return value;
  Instruction *fresh = created_.back();
  const auto *input = find_if_not(fresh->operands(), IsaPred<Constant>);
  if (input == fresh->op_end())
    return value;
  // The latest users come first.
  unsigned budget = 32;
  for (User *user : input->get()->users()) {
    auto *twin = cast<Instruction>(user);
    if (budget-- == 0)
      break;
    if (twin == fresh || !twin->isIdenticalTo(fresh))
      continue;
    if (!dominates(twin, fresh)) {
      // A move is undone by the neighbour that it had.
      if (!created_.contains(twin) || twin->getParent() != fresh->getParent() ||
          is_contained(make_second_range(moved_), twin))
        continue;
      twin->moveBefore(fresh->getIterator());
      number(twin);
    }
    bury(created_.pop_back_val());
    return twin;
  }
  return value;
}

void Draft::replace(Use &use, Value *value) {
  rewired_.emplace_back(&use, use.get());
  use.set(value);
}

void Draft::replace(Instruction &old, Value *value) {
  while (value != &old && !old.use_empty())
    replace(*old.use_begin(), value);
}

void Draft::move(Instruction &instruction, Instruction &next) {
  toggle(moved_.emplace_back(&instruction, &next));
}

/// Makes a move, and leaves the one that takes it back.
void Draft::toggle(Move &move) {
  auto &[instruction, next] = move;
  instruction->moveBefore(std::exchange(next, instruction->getNextNode())->getIterator());
  number(instruction);
}

ArrayRef<Instruction *> Draft::createdSince(Mark mark) const {
  return created_.getArrayRef().drop_front(mark.created);
}

Value *Draft::cheapest(unsigned ways, function_ref<Value *(unsigned)> make) {
  const Mark start = mark();
  std::optional<unsigned> best;
  double bestPrice = 0;
  for (const unsigned way : seq(ways)) {
    Value *made = make(way);
    double price = 0;
    for (const Instruction *instruction : createdSince(start))
      price += weigh(*instruction);
    if (made && (!best || price < bestPrice - tolerance)) {
      if (way + 1 == ways || price == 0)
        return made;
      best = way;
      bestPrice = price;
    }
    undo(start);
  }
  return best ? make(*best) : nullptr;
}

double Draft::frequencyOf(const BasicBlock &block) const {
  constexpr double assumedIterations = 8;
  constexpr unsigned maxDepth = 6;
  const DomTreeNode *node = dominators_.getNode(&block);
  for (unsigned depth = 0; node && depth < maxDepth; node = node->getIDom(), ++depth)
    if (isRare(*node->getBlock()))
      return 1 / assumedIterations;
  return std::pow(assumedIterations, std::min(maxDepth, loops_.getLoopDepth(&block)));
}

double Draft::weigh(const Instruction &instruction) const {
  return (priceOf(instruction, target_).weight() + constantPrice(instruction)) *
         frequencyOf(*instruction.getParent());
}

Draft::Balance Draft::balance() const {
  Balance balance;
  DenseMap<const Value *, unsigned> deadUses;
  SmallVector<Value *, 64> suspects(created_.begin(), created_.end());
  append_range(suspects, make_second_range(rewired_));
  const auto kill = [&](Instruction *instruction) {
    if (!balance.dead.insert(instruction))
      return;
    for (Value *operand : instruction->operand_values())
      if (isa<Instruction>(operand)) {
        ++deadUses[operand];
        suspects.push_back(operand);
      }
  };
  for_each(removed_, kill);
  while (!suspects.empty())
    if (auto *suspect = dyn_cast<Instruction>(suspects.pop_back_val());
        suspect && suspect->hasNUses(deadUses.lookup(suspect)) &&
        wouldInstructionBeTriviallyDead(suspect))
      kill(suspect);

  for (Instruction *instruction : balance.dead)
    if (!created_.contains(instruction))
      balance.saved += weigh(*instruction);
  for (Instruction *instruction : created_)
    if (!balance.dead.contains(instruction))
      balance.spent += weigh(*instruction);
  balance.shrinkage = static_cast<int>(balance.dead.size()) - static_cast<int>(created_.size());
  return balance;
}

void Draft::bury(Instruction *instruction) {
  if (ir_.GetInsertBlock() && ir_.GetInsertPoint() == instruction->getIterator())
    ir_.SetInsertPoint(instruction->getNextNode());
  instruction->dropAllReferences();
  instruction->removeFromParent();
  buried_.push_back(instruction);
}

void Draft::asBefore(function_ref<void()> look) {
  const auto exchange = [](std::pair<Use *, Value *> &change) {
    Value *now = change.first->get();
    change.first->set(std::exchange(change.second, now));
  };
  for_each(reverse(rewired_), exchange);
  for (Move &move : reverse(moved_))
    toggle(move);
  look();
  for (Move &move : moved_)
    toggle(move);
  for_each(rewired_, exchange);
}

void Draft::undo(Mark mark) {
  for (; rewired_.size() > mark.rewired; rewired_.pop_back())
    rewired_.back().first->set(rewired_.back().second);
  removed_.resize(mark.removed);
  for (; moved_.size() > mark.moved; moved_.pop_back())
    toggle(moved_.back());
  while (created_.size() > mark.created)
    bury(created_.pop_back_val());
}

void Draft::commit() {
  for (Instruction *instruction : balance().dead)
    bury(instruction);
  hasCommitted_ = true;
  created_.clear();
  rewired_.clear();
  removed_.clear();
  moved_.clear();
}

} // namespace lanewise::vectorize
