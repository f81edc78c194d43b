// Imports inductions and memory accesses, with the help of scalar evolution.
//
// Whatever is affine in the loop's counter becomes an `Induction`, however the source computes it.
// An access through a chosen pointer becomes one masked access for each choice:
//
//     *(c ? &a[i] : &b[i]) = v       store a + i, v where c
//                                    store b + i, v where not c
#include "vectorize/analysis/importer.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {

namespace {

/// What `other` is where `choice` takes `arm`: one of its own arms if it chooses in the same way.
Value *chosenWith(Instruction &choice, Value *arm, Value *other) {
  if (other == &choice)
    return arm;
  auto *twin = dyn_cast_or_null<Instruction>(other);
  if (!twin || twin->getOpcode() != choice.getOpcode() || count(choice.operands(), arm) != 1)
    return other;
  const Use &use = *find(choice.operands(), arm);
  if (isa<SelectInst>(choice))
    return twin->getOperand(0) == choice.getOperand(0) ? twin->getOperand(use.getOperandNo())
                                                       : other;
  return twin->getParent() == choice.getParent() ? cast<PHINode>(twin)->getIncomingValueForBlock(
                                                       cast<PHINode>(choice).getIncomingBlock(use))
                                                 : other;
}

/// Whether `recipeFor` takes the expression, be it affine or not.
bool hasRecipe(const SCEV *expression) {
  return !SCEVExprContains(expression, [](const SCEV *part) {
    return !isa<SCEVConstant, SCEVUnknown, SCEVIntegralCastExpr, SCEVAddExpr, SCEVMulExpr>(part);
  });
}

} // namespace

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
    Recipe *index = counter;
    total = total->type()->isPointerTy() ? build_.offset(total, index) : build_.add(total, index);
  }
  return total;
}

Recipe *Importer::recipeFor(const SCEV *expression, const BasicBlock *block) {
  if (const auto value = affineAt(expression, block))
    return recipeFor(*value);
  if (const auto *unknown = dyn_cast<SCEVUnknown>(expression))
    return valueOf(unknown->getValue());
  Recipe *total = recipeFor(expression->operands().back(), block);
  if (isa<SCEVIntegralCastExpr>(expression))
    return build_.resize(total, laneBits(expression->getType()),
                         isa<SCEVSignExtendExpr>(expression));
  for (const SCEV *operand : expression->operands().drop_back()) {
    Recipe *other = recipeFor(operand, block);
    if (other->type()->isPointerTy())
      std::swap(total, other);
    if (total->type()->isPointerTy())
      total = build_.offset(total, other);
    else
      total = build_.binary(isa<SCEVAddExpr>(expression) ? Op::Add : Op::Mul, total, other);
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

bool Importer::splitChoices(const Target &target, const BasicBlock *block, bool mayBeIrregular,
                            unsigned depth, SmallVectorImpl<Target> &targets) {
  constexpr unsigned maxDepth = 3;
  constexpr size_t maxTargets = 8;
  std::vector<Assumption> unused;
  const auto asChoice = [&](const SCEV *part) -> Instruction * {
    const auto *unknown = dyn_cast<SCEVUnknown>(part);
    auto *found = unknown ? dyn_cast<Instruction>(unknown->getValue()) : nullptr;
    const bool chooses = found &&
                         loops_.getLoopFor(found->getParent()) == loops_.getLoopFor(block) &&
                         (isa<SelectInst>(found) ||
                          (isa<PHINode>(found) && !loops_.isLoopHeader(found->getParent())));
    return chooses ? found : nullptr;
  };
  Instruction *choice = asChoice(evolution_.getPointerBase(target.pointer));
  if (mayBeIrregular ? depth > 0 && !choice && hasRecipe(target.pointer)
                     : affineAt(target.pointer, block, &unused).has_value()) {
    targets.push_back(target);
    return targets.size() <= maxTargets;
  }
  SmallVector<Instruction *, 2> choices;
  SCEVExprContains(target.pointer, [&](const SCEV *part) {
    if (Instruction *found = asChoice(part))
      choices.push_back(found);
    return false;
  });
  if (!mayBeIrregular && !choices.empty())
    choice = choices.front();
  if (!choice || depth == maxDepth)
    return false;

  return all_of(armsOf(*choice), [&](const Arm &arm) {
    ValueToSCEVMapTy chosen;
    for (Instruction *other : choices)
      chosen[other] = evolution_.getSCEV(chosenWith(*choice, arm.value, other));
    return splitChoices({SCEVParameterRewriter::rewrite(target.pointer, evolution_, chosen),
                         build_.both(target.mask, arm.mask),
                         chosenWith(*choice, arm.value, target.stored)},
                        block, mayBeIrregular, depth + 1, targets);
  });
}

Expected<Recipe *> Importer::importAccess(Instruction &access, Recipe *mask) {
  if (access.isVolatile() || access.isAtomic())
    return refuse(Refusal::SideEffect,
                  "the volatile or atomic access" + onLine(&access) + " must stay as it is",
                  "work on a plain copy inside the loop");
  Type *type = getLoadStoreType(&access);
  // LLVM stores a mask of the source in place of the integer that has its bits.
  if (auto *store = dyn_cast<StoreInst>(&access);
      store && type->isVectorTy() && laneBits(type) == 1)
    type = build_.intType(valueOf(store->getValueOperand())->width());
  if (!is_contained({8U, 16U, 32U, 64U}, laneBits(type)) &&
      (takesBlockMoves_ || !type->isIntegerTy(128)))
    return refuse(Refusal::UnsupportedType,
                  "no vector lane matches the " + Twine(laneBits(type)) + "-bit access" +
                      onLine(&access),
                  "use elements of 8, 16, 32 or 64 bits");
  const unsigned bytes = plan_.analyses.layout.getTypeStoreSize(type);
  Value *pointer = getLoadStorePointerOperand(&access);
  const Target whole{evolution_.getSCEV(pointer), mask,
                     isa<StoreInst>(access) ? access.getOperand(0) : nullptr};
  SmallVector<Target, 2> targets;
  const bool isAffine =
      splitChoices(whole, access.getParent(), /*mayBeIrregular=*/false, 0, targets);
  if (!isAffine) {
    // A choice between arrays is worth splitting at any index: each may be a table or be packed.
    targets.clear();
    if (!splitChoices(whole, access.getParent(), /*mayBeIrregular=*/true, 0, targets))
      targets = {whole};
  }

  Recipe *loaded = nullptr;
  for (const Target &target : targets) {
    Access info{.pointer = target.pointer, .bytes = bytes};
    Recipe *address = valueOf(pointer);
    if (isAffine) {
      info.affine = affineAt(target.pointer, access.getParent(), &plan_.assumptions);
      assumeUnitStride(*info.affine, bytes);
      address = recipeFor(*info.affine);
    } else if (target.pointer != whole.pointer) {
      address = recipeFor(target.pointer, access.getParent());
    }
    const Details details{.origin = &access};
    Recipe *recipe = target.stored
                         ? build_.store(address, build_.bitCast(valueOf(target.stored), type),
                                        target.mask, details)
                         : build_.load(type, address, target.mask, details);
    plan_.accesses.insert({recipe, info});
    if (!target.stored)
      loaded = loaded ? build_.select(target.mask, recipe, loaded) : recipe;
  }
  return loaded;
}

} // namespace lanewise::vectorize
