// Turns a loop's control flow into masks.
//
//     if (x[i] > 0) t = y[i];        m = compare gt x, 0
//     else          t = 1;           v = load y where m
//                                    t = select m, v, 1
//
// An inner loop becomes a region whose body runs whole, under masks, and ends in one `Break`. After
// it, a `Result` is a value as the lane's last iteration left it; that also tells which exit the
// lane took. An exit of the imported loop itself is a `Break` that stops its lane and all later
// ones, so the masks after it need not leave those lanes out.
#include "vectorize/analysis/control_flow.hpp"
#include "vectorize/analysis/importer.hpp"
#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Error checkSize(const Loop &loop) {
  // Each exit narrows the masks of all later ones, and LLVM looks through those again and again.
  constexpr size_t maxExits = 32;
  if (count_if(loop.blocks(), [&](const BasicBlock *block) { return loop.isLoopExiting(block); }) >
      std::ptrdiff_t{maxExits})
    return refuse(Refusal::Budget, "it is over the budget of " + Twine(maxExits) + " exits",
                  "split it into smaller loops");
  if (instructionsIn(loop) > maxLoopInstructions)
    return refuse(Refusal::Budget,
                  "its body is over the budget of " + Twine(maxLoopInstructions) + " instructions",
                  "split it into smaller loops");
  return Error::success();
}

Error refuseControlFlow() {
  return refuse(Refusal::ControlFlow, "it has a computed jump, or a jump into the middle of a loop",
                "write it with if, switch, break and continue");
}

} // namespace

Importer::Importer(LoopPlan &plan, bool assumeUnitStrides)
    : plan_(plan), build_(plan.builder), evolution_(plan.analyses.evolution),
      loops_(plan.analyses.loops), affine_(evolution_, plan.loop),
      assumeUnitStrides_(assumeUnitStrides) {}

Error Importer::run() {
  const Loop &loop = plan_.loop;
  if (Error error = checkSize(loop))
    return error;
  if (!loop.isLoopSimplifyForm())
    return refuseControlFlow();
  if (loop.hasNoExitBlocks())
    return refuse(Refusal::UnknownTripCount, "it never ends", "give it an exit");
  countedExits_ = countIterations(plan_, assumeUnitStrides_);
  plan_.body = build_.openLoop();
  if (Error error = importBody(loop, plan_.body))
    return error;
  for (PHINode &phi : loop.getHeader()->phis())
    plan_.carried.push_back({&phi, valueOf(&phi), valueOf(&phi)->operand(0), {}});
  plan_.prune();
  return Error::success();
}

Error Importer::runOnNest(const DenseMap<Value *, bool> &outcomes) {
  for (const auto &[condition, outcome] : outcomes)
    values_[condition] = build_.boolean(outcome);
  takesBlockMoves_ = true;
  if (Error error = run())
    return error;
  return plan_.hasWideLanes ? refuse(Refusal::UnsupportedType, "it already works on vectors", "")
                            : Error::success();
}

Error Importer::importBody(const Loop &loop, Recipe *region) {
  const bool isChosen = &loop == &plan_.loop;
  const LoopGraph graph(loop, loops_, isChosen);
  if (!loop.isLoopSimplifyForm() || !graph.isReducible())
    return refuseControlFlow();
  regions_[&loop] = region;

  for (BasicBlock *node : graph.nodes()) {
    Recipe *mask = nullptr;
    const Loop *inner = loops_.getLoopFor(node);
    if (node == loop.getHeader()) {
      mask = nullptr;
    } else if (const BasicBlock *same = graph.controlEquivalent(node, plan_.analyses.dominators)) {
      const Loop *home = loops_.getLoopFor(same);
      mask = home == &loop ? masks_[same] : regions_[home]->mask();
    } else {
      mask = build_.boolean(false);
      for (BasicBlock *from : predecessors(node))
        if (inner == &loop || !inner->contains(from))
          mask = build_.either(mask, edgeMask(from, node, &loop));
    }
    masks_[node] = mask;
    if (Error error = inner == &loop ? importBlock(*node) : importInnerLoop(*inner, mask))
      return error;
    if (isChosen)
      importExits(*node);
  }

  for (PHINode &phi : loop.getHeader()->phis())
    if (Recipe *recipe = values_[&phi]; recipe->is(Op::Phi) && recipe->operands().size() == 1)
      recipe->addOperand(valueOf(phi.getIncomingValueForBlock(loop.getLoopLatch())));
  return Error::success();
}

Error Importer::importInnerLoop(const Loop &loop, Recipe *mask) {
  Recipe *region = build_.openLoop(mask);
  region->details.origin = loop.getHeader()->getTerminator();
  region->frequency = expectedIterations(evolution_, loop);
  if (Error error = importBody(loop, region))
    return error;
  Recipe *repeats = edgeMask(loop.getLoopLatch(), loop.getHeader(), &loop);
  build_.breakIf(repeats ? build_.invert(repeats) : build_.boolean(false));
  build_.close();
  return Error::success();
}

Error Importer::importBlock(BasicBlock &block) {
  if (!isa<BranchInst, SwitchInst>(block.getTerminator()))
    return refuseControlFlow();
  for (Instruction &instruction : make_range(block.begin(), block.getTerminator()->getIterator())) {
    if (masks_[&block] && masks_[&block]->isZero())
      break;
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && !takesBlockMoves_ && importRepair(*call, masks_[&block]))
      continue;
    if (repaired_.contains(&instruction))
      continue;
    Expected<Recipe *> recipe = importInstruction(instruction, masks_[&block]);
    if (!recipe)
      return recipe.takeError();
    values_[&instruction] = *recipe;
  }
  // The conditions are made now, while the block's own loop is open.
  for (const BasicBlock *to : successors(&block))
    if (!edges_.contains({&block, to})) {
      Recipe *mask = build_.both(masks_[&block], branchCondition(&block, to));
      edges_[{&block, to}] = mask;
    }
  return Error::success();
}

void Importer::importExits(BasicBlock &node) {
  const Loop &chosen = plan_.loop;
  const Loop *inner = loops_.getLoopFor(&node);
  BasicBlock *const self = &node;
  SetVector<std::pair<BasicBlock *, BasicBlock *>> exits;
  for (BasicBlock *from : inner == &chosen ? ArrayRef(self) : inner->getBlocks())
    for (BasicBlock *to : successors(from))
      if (!chosen.contains(to))
        exits.insert({from, to});
  Recipe *leaves = build_.boolean(false);
  for (const auto &[from, to] : exits)
    leaves = build_.either(leaves, edgeMask(from, to, &chosen));
  if (!leaves || !leaves->isZero())
    build_.breakIf(leaves ? leaves : build_.boolean(true))->details.origin = node.getTerminator();
}

Recipe *Importer::exitCondition(const BasicBlock *block, Value *condition, bool exitsWhen) {
  if (countedExits_.contains({block, condition}))
    return build_.boolean(false);
  if (const auto parts = splitExitCondition(condition, exitsWhen))
    return build_.either(exitCondition(block, parts->first, exitsWhen),
                         exitCondition(block, parts->second, exitsWhen));
  return exitsWhen ? valueOf(condition) : build_.invert(valueOf(condition));
}

Recipe *Importer::branchCondition(BasicBlock *from, const BasicBlock *to) {
  const Loop &chosen = plan_.loop;
  const bool isTopLevel = loops_.getLoopFor(from) == &chosen;
  const auto isOnlyPath = [&](const BasicBlock *other) {
    return other == to || (isTopLevel && chosen.contains(to) && !chosen.contains(other));
  };
  if (all_of(successors(from), isOnlyPath))
    return nullptr;
  if (!chosen.contains(to) && countedExits_.contains({from, nullptr}))
    return build_.boolean(false);
  if (const auto *branch = dyn_cast<BranchInst>(from->getTerminator())) {
    const bool takenWhen = branch->getSuccessor(0) == to;
    if (isTopLevel && !chosen.contains(to))
      return exitCondition(from, branch->getCondition(), takenWhen);
    Recipe *condition = valueOf(branch->getCondition());
    return takenWhen ? condition : build_.invert(condition);
  }
  auto *choice = cast<SwitchInst>(from->getTerminator());
  const bool isDefault = choice->getDefaultDest() == to;
  Recipe *matches = build_.boolean(false);
  for (const auto &entry : choice->cases())
    if ((entry.getCaseSuccessor() == to) != isDefault)
      matches =
          build_.either(matches, build_.compare(CmpInst::ICMP_EQ, valueOf(choice->getCondition()),
                                                valueOf(entry.getCaseValue())));
  return isDefault ? build_.invert(matches) : matches;
}

Recipe *Importer::edgeMask(BasicBlock *from, const BasicBlock *to, const Loop *scope) {
  Recipe *mask = edges_[{from, to}];
  for (const Loop *inner = loops_.getLoopFor(from); inner != scope;
       inner = inner->getParentLoop()) {
    Recipe *region = regions_[inner];
    const bool isOnlyExit = inner->getExitingBlock() == from && inner->getUniqueExitBlock();
    mask = mask && !isOnlyExit ? afterLoop(region, mask) : nullptr;
    if (region->parent() == build_.region()) {
      mask = build_.both(region->mask(), mask);
    } else if (mask && region->mask()) {
      // The loop around `region` is closed already, so this goes in by hand.
      mask = plan_.plan.create(Op::Select, mask->type(),
                               {region->mask(), mask, build_.boolean(false)});
      mask->moveTo(region->parent(), &region->parent()->body().back());
    } else if (!mask) {
      mask = region->mask();
    }
  }
  return mask;
}

Recipe *Importer::afterLoop(Recipe *region, Recipe *value) {
  if (value->parent() != region)
    return value;
  Recipe *&result = results_[value];
  if (!result)
    result = build_.result(region, {value});
  return result;
}

Recipe *Importer::valueOf(Value *value) {
  Recipe *recipe = values_.lookup(value);
  if (!recipe)
    return plan_.plan.liveIn(value);
  while (!build_.isInScope(recipe))
    recipe = afterLoop(recipe->parent(), recipe);
  return recipe;
}

SmallVector<Importer::Arm, 2> Importer::armsOf(Instruction &choice) {
  if (auto *select = dyn_cast<SelectInst>(&choice)) {
    Recipe *condition = valueOf(select->getCondition());
    return {{select->getTrueValue(), condition},
            {select->getFalseValue(), build_.invert(condition)}};
  }
  auto &phi = cast<PHINode>(choice);
  SmallVector<Arm, 2> arms;
  for (auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
    Recipe *mask = edgeMask(from, phi.getParent(), loops_.getLoopFor(phi.getParent()));
    auto *same = find_if(arms, [&](const Arm &arm) { return arm.value == value; });
    if (same == arms.end())
      arms.push_back({value, mask});
    else
      same->mask = build_.either(same->mask, mask);
  }
  return arms;
}

Recipe *Importer::blend(PHINode &phi) {
  auto arms = armsOf(phi);
  if (const auto isNever = [](const Arm &arm) { return arm.mask && arm.mask->isZero(); };
      !all_of(arms, isNever))
    erase_if(arms, isNever);
  // The first arm needs no mask. The one with most edges has the costliest.
  std::swap(arms.front(), *max_element(arms, [&](const Arm &first, const Arm &second) {
              return count(phi.incoming_values(), first.value) <
                     count(phi.incoming_values(), second.value);
            }));
  Recipe *value = valueOf(arms.front().value);
  for (const Arm &arm : drop_begin(arms))
    value = build_.select(arm.mask, valueOf(arm.value), value);
  return value;
}

Error importLoop(LoopPlan &plan, bool assumeUnitStrides) {
  return Importer(plan, assumeUnitStrides).run();
}

Error importNest(LoopPlan &plan, const DenseMap<Value *, bool> &outcomes) {
  return Importer(plan, /*assumeUnitStrides=*/false).runOnNest(outcomes);
}

} // namespace lanewise::vectorize
