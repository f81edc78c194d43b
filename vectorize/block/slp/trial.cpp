// A block or a loop is copied into a sketch, packed there, and priced. That is done once as it
// stands and once as if its alias guard held. The function itself does not change.
#include "vectorize/block/slp/trial.hpp"

#include "vectorize/block/slp/reloads.hpp"
#include "vectorize/block/slp/slp_vectorizer.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/sketch.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using namespace slp;

/// A loop, or else one run of a block.
struct Region {
  BasicBlock *first;
  const Loop *loop;

  ArrayRef<BasicBlock *> blocks() const { return loop ? loop->getBlocks() : ArrayRef(first); }
  bool computes(const Value *value) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction && (loop ? loop->contains(instruction)
                                : instruction->getParent() == first && !isa<PHINode>(value));
  }
};

SetVector<Value *> inputsOf(const Region &region) {
  SetVector<Value *> inputs;
  for (const BasicBlock *block : region.blocks())
    for (const Instruction &instruction : *block)
      for (Value *operand : instruction.operands())
        if (region.computes(&instruction) && isa<Argument, Instruction>(operand) &&
            !region.computes(operand))
          inputs.insert(operand);
  // Pointers keep their objects, for what alias analysis can tell.
  for (size_t index = 0; index < inputs.size(); ++index)
    if (auto *address = dyn_cast<GetElementPtrInst>(inputs[index]))
      for (Value *operand : address->operands())
        if (!isa<Constant>(operand))
          inputs.insert(operand);
  return inputs;
}

void copyLoop(const Loop &loop, Function &function, ValueToValueMapTy &copies) {
  // Until they are remapped, the copies count among the header's predecessors.
  copies[loop.getLoopPredecessor()] = &function.front();
  for (const BasicBlock *block : loop.blocks())
    copies[block] = CloneBasicBlock(block, copies, "", &function);
  IRBuilder<> ir(&function.front());
  ir.CreateBr(function.front().getNextNode());

  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (const BasicBlock *exit : exits) {
    ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "", &function));
    copies.insert({exit, ir.CreateRetVoid()->getParent()});
  }
}

void copyBlock(const Region &region, Function &function, ValueToValueMapTy &copies) {
  IRBuilder<> ir(&function.front());
  BasicBlock *body = BasicBlock::Create(ir.getContext(), "", &function);
  ir.CreateBr(body);
  ir.SetInsertPoint(body);
  SmallVector<Value *> results;
  for (Instruction &instruction : *region.first) {
    if (!region.computes(&instruction) || instruction.isTerminator())
      continue;
    copies[&instruction] = ir.Insert(instruction.clone());
    if (any_of(instruction.users(), [&](const User *user) {
          return !region.computes(user) || user == region.first->getTerminator();
        }))
      results.push_back(&body->back());
  }
  BasicBlock *after = BasicBlock::Create(ir.getContext(), "", &function);
  ir.CreateBr(after);
  ir.SetInsertPoint(after);
  Sketch::returnUsing(ir, results);
}

struct Packed {
  ByOdds<Pace> pace;
  bool isChanged = false;

  double cycles() const { return pace[Odds::Even].cycles(); }
};

ByOdds<Pace> paceIn(const Sketch &sketch, const TargetDescription &target) {
  if (const LoopInfo &loops = sketch.get<LoopAnalysis>(); !loops.empty())
    return paceOf(**loops.begin(), loops, sketch.get<ScalarEvolutionAnalysis>(), target);
  Path path(target);
  for (const Instruction &instruction : *sketch.function().front().getNextNode())
    if (!instruction.isTerminator())
      path.add(instruction, priceOf(instruction, target), 1);
  ByOdds<Pace> paces;
  paces.fill(path.once());
  return paces;
}

Packed tryPacking(const Region &region, const BlockGuard *guard, const PassContext &pass) {
  const SetVector<Value *> inputs = inputsOf(region);
  Sketch sketch(pass, map_to_vector(inputs, std::mem_fn(&Value::getType)));
  Function &function = sketch.function();
  ValueToValueMapTy copies;
  for (auto [input, parameter] : zip_equal(inputs, function.args())) {
    copies[input] = &parameter;
    if (input->getType()->isPointerTy() && isIdentifiedObject(input))
      parameter.addAttr(Attribute::NoAlias);
  }
  for (Value *input : make_filter_range(inputs, IsaPred<GetElementPtrInst>)) {
    Instruction *address = cast<Instruction>(input)->clone();
    address->insertInto(&function.front(), function.front().begin());
    copies[input] = address;
  }
  if (region.loop)
    copyLoop(*region.loop, function, copies);
  else
    copyBlock(region, function, copies);
  remapInstructionsInBlocks(to_vector(make_pointer_range(function)), copies);
  // The copy is to be packed, whatever the source's tags say.
  for (BasicBlock &block : function)
    if (MDNode *tag = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
      block.getTerminator()->setMetadata(
          LLVMContext::MD_loop,
          makePostTransformationMetadata(tag->getContext(), tag, {vectorizedTag}, {}));
  GuardedAccesses guarded;
  if (guard) {
    for (const auto &[access, number] : guard->accesses)
      guarded.emplace_back(cast<Instruction>(copies[access]), number);
    removeReloads(guarded);
  }
  Packed packed;
  packed.isChanged = sketch.improve(
      "lanewise-slp", [&](const PassContext &own) { return packBlocks(own, {guarded}); });
  if (packed.isChanged) {
    sketch.improve("lanewise-negate");
    sketch.improve("lanewise-shuffle");
    sketch.improve("lanewise-bytes");
  }
  packed.pace = paceIn(sketch, pass.setup.target);
  if (guard && !region.loop)
    for (Pace &pace : packed.pace)
      pace.busy += guard->cycles;
  return packed;
}

/// A guard doubles the code, and may fail.
bool pays(const Packed &guarded, const Packed &plain) {
  constexpr double margin = 1.15;
  return guarded.isChanged && margin * guarded.cycles() < plain.cycles();
}

Packed bestPacking(const Region &region, const PassContext &pass) {
  const Packed plain = tryPacking(region, nullptr, pass);
  const auto guard = region.blocks().size() == 1 ? guardFor(*region.first, pass) : std::nullopt;
  const Packed guarded =
      guard && guard->loop == region.loop ? tryPacking(region, &*guard, pass) : Packed();
  return pays(guarded, plain) ? guarded : plain;
}

} // namespace

std::optional<ByOdds<Pace>> packedPaceOf(const Loop &loop, const PassContext &pass) {
  const Packed packed = bestPacking({loop.getHeader(), &loop}, pass);
  return packed.isChanged ? std::optional(packed.pace) : std::nullopt;
}

double packedCyclesOf(BasicBlock &block, const PassContext &pass) {
  return bestPacking({&block, nullptr}, pass).cycles();
}

std::optional<BlockGuard> slp::payingGuardFor(BasicBlock &block, const PassContext &pass) {
  std::optional<BlockGuard> guard = guardFor(block, pass);
  if (!guard)
    return std::nullopt;
  const Region region{&block, guard->loop};
  const Packed guarded = tryPacking(region, &*guard, pass);
  if (!guarded.isChanged || !pays(guarded, tryPacking(region, nullptr, pass)))
    return std::nullopt;
  return guard;
}

} // namespace lanewise::vectorize
