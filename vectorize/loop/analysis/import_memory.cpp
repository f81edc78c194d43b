// Imports inductions and memory accesses, with the help of scalar evolution.
//
// Whatever is affine in the loop's counter becomes an `Induction`, however the source computes it.
// An access through a chosen pointer becomes one masked access for each choice:
//
//     *(c ? &a[i] : &b[i]) = v       store a + i, v where c
//                                    store b + i, v where not c
#include "vectorize/loop/analysis/importer.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {

std::optional<Affine> Importer::affineAt(const SCEV *expression, const BasicBlock *block,
                                         std::vector<Assumption> *assumptions) {
  auto value = affine_.affineOf(expression, assumptions);
  // Outside its loop, a counter has whatever value each lane left it with.
  if (value && all_of(value->inner, [&](const auto &term) { return term.loop->contains(block); }))
    return value;
  return std::nullopt;
}

Recipe *Importer::recipeFor(const Affine &value) {
  Plan &plan = plan_.plan;
  const auto placeFirst = [](Recipe *recipe, Recipe *region) {
    const auto first = find_if(region->body(), [](Recipe &other) { return !other.is(Op::Phi); });
    recipe->moveTo(region, first == region->body().end() ? nullptr : &*first);
    return recipe;
  };
  Recipe *total = plan.liveIn(value.start);
  if (!value.stride->isZero()) {
    Recipe *&induction = counters_[{value.start, value.stride}];
    if (!induction)
      induction =
          placeFirst(plan.create(Op::Induction, total->type(), {total, plan.liveIn(value.stride)}),
                     plan_.body);
    total = induction;
  }
  for (const auto &[loop, step] : value.inner) {
    Recipe *&counter = counters_[{loop, step}];
    if (!counter) {
      counter = build_.phi(regions_[loop], build_.zero(step->getType()));
      counter->addOperand(placeFirst(
          plan.create(Op::Add, counter->type(), {counter, plan.liveIn(step)}), regions_[loop]));
    }
    total =
        total->type()->isPointerTy() ? build_.offset(total, counter) : build_.add(total, counter);
  }
  return total;
}

Recipe *Importer::importInduction(Instruction &instruction) {
  const auto isAffine = [&](const Value *operand) {
    return affineValues_.contains(operand) || plan_.loop.isLoopInvariant(operand);
  };
  const bool mayBeAffine = isa<PHINode>(instruction) ? loops_.isLoopHeader(instruction.getParent())
                                                     : !instruction.mayReadOrWriteMemory() &&
                                                           all_of(instruction.operands(), isAffine);
  Type *type = instruction.getType();
  if (!mayBeAffine || !evolution_.isSCEVable(type) || laneBits(type) < 8 || laneBits(type) > 64)
    return nullptr;
  const auto value = affineAt(evolution_.getSCEV(&instruction), instruction.getParent());
  if (!value)
    return nullptr;
  affineValues_.insert(&instruction);
  return value->stride->isZero() ? nullptr : recipeFor(*value);
}

void Importer::assumeUnitStride(Affine &address, unsigned bytes) {
  if (!assumeUnitStrides_ || !plan_.loop.isInnermost() || isa<SCEVConstant>(address.stride))
    return;
  const SCEV *symbol = address.stride;
  const SCEV *unit = evolution_.getConstant(symbol->getType(), bytes);
  if (bytes > 1) {
    if (!isa<SCEVMulExpr>(symbol) || symbol->operands().size() != 2 ||
        symbol->operands()[0] != unit)
      return;
    symbol = symbol->operands()[1];
  }
  const SCEV *parameter = isa<SCEVCastExpr>(symbol) ? symbol->operands().front() : symbol;
  // A stride that also bounds the loop, or that goes with a unit step of an outer loop, is the
  // length of a row.
  const auto *outer = dyn_cast<SCEVAddRecExpr>(address.start);
  const auto isParameter = [&](const SCEV *part) { return part == parameter; };
  if (!isa<SCEVUnknown>(parameter) || (outer && outer->getOperand(1) == unit) ||
      (plan_.iterations && SCEVExprContains(plan_.iterations, isParameter)))
    return;
  plan_.assumptions.emplace_back(assume::Holds{
      evolution_.getEqualPredicate(symbol, evolution_.getOne(symbol->getType())), unitStrideGuard});
  address.stride = unit;
}

bool Importer::splitChoices(const Target &target, const BasicBlock *block, unsigned depth,
                            SmallVectorImpl<Target> &targets) {
  constexpr unsigned maxDepth = 3;
  constexpr size_t maxTargets = 8;
  std::vector<Assumption> unused;
  if (affineAt(target.pointer, block, &unused)) {
    targets.push_back(target);
    return targets.size() <= maxTargets;
  }
  Instruction *choice = nullptr;
  SCEVExprContains(target.pointer, [&](const SCEV *part) {
    const auto *unknown = dyn_cast<SCEVUnknown>(part);
    auto *found = unknown ? dyn_cast<Instruction>(unknown->getValue()) : nullptr;
    if (found && loops_.getLoopFor(found->getParent()) == loops_.getLoopFor(block) &&
        (isa<SelectInst>(found) ||
         (isa<PHINode>(found) && !loops_.isLoopHeader(found->getParent()))))
      choice = found;
    return choice != nullptr;
  });
  if (!choice || depth == maxDepth)
    return false;

  // Where the value is chosen along with the address, each store takes its own.
  const auto storedWith = [&](const Value *arm) -> Value * {
    auto *phi = dyn_cast_or_null<PHINode>(target.stored);
    if (!phi || !isa<PHINode>(choice) || phi->getParent() != choice->getParent() ||
        count(choice->operands(), arm) != 1)
      return target.stored;
    return phi->getIncomingValueForBlock(
        cast<PHINode>(choice)->getIncomingBlock(*find(choice->operands(), arm)));
  };
  return all_of(armsOf(*choice), [&](const Arm &arm) {
    ValueToSCEVMapTy chosen{{choice, evolution_.getSCEV(arm.value)}};
    return splitChoices({SCEVParameterRewriter::rewrite(target.pointer, evolution_, chosen),
                         build_.both(target.mask, arm.mask), storedWith(arm.value)},
                        block, depth + 1, targets);
  });
}

Expected<Recipe *> Importer::importAccess(Instruction &access, Recipe *mask) {
  if (access.isVolatile() || access.isAtomic())
    return refuse(Refusal::SideEffect,
                  "the volatile or atomic access" + onLine(&access) + " must stay as it is",
                  "work on a plain copy inside the loop");
  Type *type = getLoadStoreType(&access);
  if (!is_contained({8U, 16U, 32U, 64U}, laneBits(type)))
    return refuse(Refusal::UnsupportedType,
                  "no vector lane matches the " + Twine(laneBits(type)) + "-bit access" +
                      onLine(&access),
                  "use elements of 8, 16, 32 or 64 bits");
  const unsigned bytes = laneBits(type) / 8;
  Value *pointer = getLoadStorePointerOperand(&access);
  const Target whole{evolution_.getSCEV(pointer), mask,
                     isa<StoreInst>(access) ? access.getOperand(0) : nullptr};
  SmallVector<Target, 2> targets;
  const bool isAffine = splitChoices(whole, access.getParent(), 0, targets);
  if (!isAffine)
    targets = {whole};

  Recipe *loaded = nullptr;
  for (const Target &target : targets) {
    Access info{.pointer = target.pointer, .bytes = bytes};
    if (isAffine) {
      info.affine = affineAt(target.pointer, access.getParent(), &plan_.assumptions);
      assumeUnitStride(*info.affine, bytes);
    }
    Recipe *address = isAffine ? recipeFor(*info.affine) : valueOf(pointer);
    const Details details{.origin = &access};
    Recipe *recipe = target.stored
                         ? build_.store(address, valueOf(target.stored), target.mask, details)
                         : build_.load(type, address, target.mask, details);
    plan_.accesses.insert({recipe, info});
    if (!target.stored)
      loaded = loaded ? build_.select(target.mask, recipe, loaded) : recipe;
  }
  return loaded;
}

} // namespace lanewise::vectorize
