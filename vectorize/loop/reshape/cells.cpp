// Keeps memory cells in registers, where another access might touch them.
//
//     for (; i < s->n; i++)             n = s->n, p = s->data, sum = *total;
//       *total += s->data[i];           for (; i < n, and p + i has not got to a cell; i++)
//                                         sum += p[i];
//                                       *total = sum;
//
// A cell's accesses stay in the plan until the dependence test has seen them, so the stretch ends
// before any other access could meet it. A cell is loaded early only if it is known to exist, and
// is stored only if the source would have stored it.
#include "vectorize/loop/reshape/courses.hpp"
#include "vectorize/plan/masks.hpp"

#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isStore(const Recipe *access) { return access->is(Op::Store); }

Value *pointerOf(const Recipe *access) {
  return getLoadStorePointerOperand(access->details.origin);
}

/// Whether two chains of selects give the same value.
bool areSame(Builder &build, Recipe *first, Recipe *second) {
  if (first == second || !first->is(Op::Select) || !second->is(Op::Select))
    return first == second;
  const bool isInverted = areEquivalent(first->operand(0), build.invert(second->operand(0)));
  return (isInverted || areEquivalent(first->operand(0), second->operand(0))) &&
         areSame(build, first->operand(1), second->operand(isInverted ? 2 : 1)) &&
         areSame(build, first->operand(2), second->operand(isInverted ? 1 : 2));
}

class Promoter {
public:
  explicit Promoter(LoopPlan &plan)
      : plan_(plan), build_(plan.builder), stretch_(*plan.stretch),
        evolution_(plan.analyses.evolution), limits_(build_) {}

  /// One cell may hold the address of the next, so each is found anew.
  bool promoteNext(bool isSteady) {
    constexpr size_t maxCells = 24;
    if (plan_.stretch->cells.size() + plan_.finalStores.size() == maxCells)
      return false;
    Courses courses(plan_);
    MapVector<std::pair<const SCEV *, Type *>, Recipes> cells;
    for (const auto &[recipe, access] : plan_.accesses)
      if (const SCEV *address = access.isReplaced ? nullptr : addressOf(recipe, courses))
        cells[{address, recipe->data()->type()}].push_back(recipe);
    return any_of(cells, [&](const auto &cell) {
      return isSteady ? promoteIfSteady(cell.first.first, cell.second)
                      : promoteIfFixed(cell.first.first, cell.second);
    });
  }

private:
  const SCEV *addressOf(Recipe *recipe, Courses &courses) const {
    const Access &access = plan_.accessOf(recipe);
    if (access.affine)
      return evolution_.isLoopInvariant(access.pointer, &plan_.loop) ? access.pointer : nullptr;
    const auto course = stretch_.cells.empty() ? std::nullopt : courses.of(recipe->operand(0));
    return course && course->step == 0 && !course->isLimited() ? course->start : nullptr;
  }

  bool hasFixedAddress(const Recipe *access) const {
    return plan_.loop.isLoopInvariant(pointerOf(access));
  }

  bool promoteIfSteady(const SCEV *address, ArrayRef<Recipe *> accesses) {
    SmallVector<BasicBlock *> ends{plan_.loop.getLoopLatch()};
    plan_.loop.getExitingBlocks(ends);
    const auto alwaysRuns = [&](const Recipe *access) {
      // An address that comes from another cell is right only until something is stored.
      const bool isAddressKnown = plan_.accessOf(access).affine ||
                                  none_of(make_range(plan_.body->body().begin(),
                                                     const_cast<Recipe *>(access)->getIterator()),
                                          [](const Recipe &earlier) { return isStore(&earlier); });
      return !access->mask() && isAddressKnown && all_of(ends, [&](const BasicBlock *end) {
        return plan_.analyses.dominators.dominates(access->details.origin->getParent(), end);
      });
    };
    if (none_of(accesses, alwaysRuns))
      return false;
    promote(address, accesses, nullptr);
    return true;
  }

  /// It does if the code just ahead of the loop touches it, and frees nothing after that.
  bool isKnownToExist(const Recipe *access) const {
    Type *type = access->data()->type();
    constexpr unsigned maxBlocks = 4;
    const BasicBlock *block = plan_.loop.getLoopPreheader();
    for (unsigned count = 0; block && count < maxBlocks;
         ++count, block = block->getSinglePredecessor())
      for (const Instruction &earlier : reverse(*block)) {
        if (isa<CallBase>(earlier) && earlier.mayWriteToMemory())
          return false;
        if (getLoadStorePointerOperand(&earlier) == pointerOf(access) && !earlier.isVolatile() &&
            getLoadStoreType(&earlier) == type)
          return true;
      }
    return false;
  }

  /// A cell that may not exist must wait until the scalar loop has touched it. That is worth it for
  /// one that is updated, or that says where an array is.
  bool promoteIfFixed(const SCEV *address, ArrayRef<Recipe *> accesses) {
    if (!all_of(accesses, [&](const Recipe *access) { return hasFixedAddress(access); }))
      return false;
    if (const Recipe *first = accesses.front();
        isKnownToExist(first) ||
        isDereferenceablePointer(pointerOf(first), first->data()->type(), plan_.analyses.layout)) {
      promote(address, accesses, nullptr);
      return true;
    }
    if (all_of(accesses, isStore) ||
        (none_of(accesses, isStore) && !accesses.front()->type()->isPointerTy()))
      return false;
    Value *exists = stretch_.hasRun(
        map_to_vector(accesses, [](const Recipe *access) { return access->details.origin; }));
    plan_.limits.push_back(limits_.onlyIf(plan_.plan.liveIn(exists), limits_.unlimited()));
    promote(address, accesses, exists);
    return true;
  }

  /// LICM may have carried the cell's value in a phi already, while leaving the stores.
  std::optional<size_t> twinOf(ArrayRef<Recipe *> stores) {
    for (const auto &[index, twin] : enumerate(plan_.carried))
      if (twin.recipe->is(Op::Phi) && twin.recipe->type() == stores.front()->data()->type() &&
          areSame(build_, valueAfter(plan_, stores, twin.recipe), twin.recipe->operand(1)))
        return index;
    return std::nullopt;
  }

  void promote(const SCEV *address, ArrayRef<Recipe *> accesses, Value *exists) {
    Type *type = accesses.front()->data()->type();
    Value *content =
        stretch_.symbol(type, address, [type, exists](IRBuilderBase &ir, ArrayRef<Value *> in) {
          Value *cell = in[0];
          if (exists)
            cell =
                ir.CreateSelect(exists, cell, newVariable(type, *ir.GetInsertBlock()->getParent()));
          return ir.CreateAlignedLoad(type, cell, Align(1));
        });
    Recipe *initial = plan_.plan.liveIn(content);
    for (Recipe *access : accesses) {
      plan_.accesses[access].isReplaced = true;
      access->setOperand(0, plan_.plan.liveIn(address));
      setAffine(plan_, access, address, 0);
    }
    const Recipes stores = filter_to_vector<4>(accesses, isStore);
    if (stores.empty()) {
      stretch_.cells.push_back(content);
      valueAfter(plan_, accesses, initial);
      return;
    }

    const bool isLoaded = stores.size() < accesses.size();
    const bool isAlwaysStored = coverAll(map_to_vector(stores, std::mem_fn(&Recipe::mask)));
    // Any plan can make the last of the stores that every iteration makes.
    if (isLoaded || !isAlwaysStored)
      plan_.credit(technique::promoted);
    auto carried = isLoaded ? std::nullopt : twinOf(stores);
    if (carried && !isAlwaysStored)
      plan_.limits.push_back(
          limits_.onlyIf(build_.invert(build_.differs(plan_.carried[*carried].initial, initial)),
                         limits_.unlimited()));
    if (!carried) {
      Recipe *phi = build_.phi(plan_.body, initial);
      phi->addOperand(valueAfter(plan_, accesses, phi));
      carried = plan_.carried.size();
      plan_.carried.push_back({nullptr, phi, initial, {}});
    }
    plan_.finalStores.push_back({plan_.plan.liveIn(address), *carried, nullptr, !isAlwaysStored});
    for (Recipe *store : stores)
      store->setOperand(1, initial);
  }

  LoopPlan &plan_;
  Builder &build_;
  Stretch &stretch_;
  ScalarEvolution &evolution_;
  Limits limits_;
};

bool promoteAll(LoopPlan &plan, bool isSteady) {
  bool found = false;
  for (Promoter promoter(plan); promoter.promoteNext(isSteady);)
    found = true;
  return found;
}

} // namespace

Recipe *valueAfter(LoopPlan &plan, ArrayRef<Recipe *> accesses, Recipe *value) {
  for (Recipe *access : accesses) {
    plan.builder.moveBefore(access);
    if (isStore(access) && (value || !access->mask()))
      value = plan.builder.select(access->mask(), access->operand(1), value);
    else if (value && plan.accessOf(access).isReplaced && !plan.accessOf(access).forwarding)
      access->replaceAllUsesWith(value);
    else if (!value && !access->mask() && !plan.accessOf(access).isReplaced)
      value = access;
  }
  plan.builder.moveTo(plan.body);
  return value;
}

void promoteSteadyCells(LoopPlan &plan) { promoteAll(plan, /*isSteady=*/true); }
bool promoteOtherCells(LoopPlan &plan) { return promoteAll(plan, /*isSteady=*/false); }

} // namespace lanewise::vectorize
