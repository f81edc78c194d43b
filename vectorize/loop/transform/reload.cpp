//     v = load p + i + 1                  v = load p + i + 1
//     d = delay (load p), v               d = load p + i
//
// Loop rotation leaves this shape in `while (*a && *a == *b)`. The delay ties the first exit to a
// load that scalar code makes only after it; the new load is of an element that was read already.
// Without AVX-512, a load also costs less than moving lanes across a register.
#include "vectorize/loop/transform/reload.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether nothing writes memory between `load` and the loop.
bool reachesLoop(const LoadInst &load, const Loop &loop) {
  constexpr unsigned maxBlocks = 4;
  const BasicBlock *block = loop.getLoopPreheader();
  for (unsigned count = 0; block && count < maxBlocks;
       ++count, block = block->getSinglePredecessor())
    for (const Instruction &instruction : reverse(*block))
      if (&instruction == &load || instruction.mayWriteToMemory())
        return &instruction == &load;
  return false;
}

void reload(LoopPlan &plan, const Dependences &dependences, Recipe *delay) {
  Recipe *load = delay->operand(1);
  const auto *first = dyn_cast_or_null<LoadInst>(delay->operand(0)->value);
  if (!first || !first->isSimple() || !load->is(Op::Load) || load->mask() ||
      load->parent() != plan.body || !load->operand(0)->is(Op::Induction) ||
      dependences.involves(load))
    return;
  ScalarEvolution &evolution = plan.analyses.evolution;
  Access access = plan.accesses[load];
  const auto writesObject = [&](const auto &other) {
    return other.first->is(Op::Store) && evolution.getPointerBase(other.second.pointer) ==
                                             evolution.getPointerBase(access.pointer);
  };
  if (!access.affine || constantOf(access.affine->stride).value_or(0) == 0 ||
      any_of(plan.accesses, writesObject))
    return;
  access.affine->start = evolution.getMinusSCEV(access.affine->start, access.affine->stride);
  if (access.affine->start != evolution.getSCEV(const_cast<Value *>(first->getPointerOperand())) ||
      first->getAlign() < getLoadStoreAlignment(load->details.origin) ||
      !reachesLoop(*first, plan.loop))
    return;
  access.pointer = evolution.getMinusSCEV(access.pointer, access.affine->stride);
  access.footprint = AffineAnalysis(evolution, plan.loop).footprintOf(*access.affine, access.bytes);

  Builder &build = plan.builder;
  build.moveTo(plan.body, &plan.body->body().front());
  Recipe *address =
      build.make(Op::Induction, load->operand(0)->type(),
                 {plan.plan.liveIn(access.affine->start), plan.plan.liveIn(access.affine->stride)});
  Recipe *earlier = build.load(load->type(), address, nullptr, load->details);
  plan.accesses.insert({earlier, access});
  delay->replaceAllUsesWith(earlier);
}

} // namespace

void reloadDelays(LoopPlan &plan, const Dependences &dependences) {
  const size_t exits = plan.exits().size();
  if (exits == 1 || (exits == 0 && plan.analyses.target.maskRegisters))
    return;
  for (Recipe *recipe : recipesIn(plan.body))
    if (recipe->is(Op::Delay) && !recipe->users().empty())
      reload(plan, dependences, recipe);
}

} // namespace lanewise::vectorize
