#include "jit/optimize/loop_tags.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

MDNode *tagOf(const Instruction *branch) { return branch->getMetadata(LLVMContext::MD_loop); }

const DILocation *startIn(const MDNode *tag) {
  if (tag)
    for (const MDOperand &property : tag->operands())
      if (const auto *start = dyn_cast_or_null<DILocation>(property))
        return start;
  return nullptr;
}

const DILocation *firstPlaceIn(const BasicBlock &block) {
  for (const Instruction &instruction : block)
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine())
      return instruction.getDebugLoc();
  DISubprogram *scope = block.getParent()->getSubprogram();
  return scope ? DILocation::get(scope->getContext(), scope->getLine(), 0, scope) : nullptr;
}

bool isLatch(const BasicBlock *block, const Cycle &cycle, const CycleInfo &cycles) {
  // Of several entries, the header need not be the one at which the source's loop starts.
  if (!cycle.isReducible() && cycles.getCycle(block) == &cycle)
    return tagOf(block->getTerminator());
  const auto closes = [&](const Cycle *each) {
    return is_contained(successors(block), each->getHeader());
  };
  for (const Cycle *inner = cycles.getCycle(block); inner != &cycle;
       inner = inner->getParentCycle())
    if (closes(inner))
      return false;
  return closes(&cycle);
}

IrLoop describe(const Cycle &cycle, const CycleInfo &cycles) {
  IrLoop loop;
  loop.header = cycle.getHeader();
  loop.depth = cycle.getDepth() - 1;
  append_range(loop.blocks, cycle.blocks());
  for (BasicBlock *block : loop.blocks)
    if (cycles.getCycle(block) == &cycle)
      loop.branches.push_back(block->getTerminator());
  for (BasicBlock *block : loop.blocks)
    if (isLatch(block, cycle, cycles)) {
      loop.latches.push_back(block->getTerminator());
      if (!loop.start)
        loop.start = startIn(tagOf(block->getTerminator()));
    }
  loop.isTagged = loop.start;
  if (!loop.start)
    loop.start = firstPlaceIn(*loop.header);
  return loop;
}

MDNode *withStart(const MDNode *tag, DILocation *start) {
  SmallVector<Metadata *> properties{nullptr, start};
  if (tag)
    for (const MDOperand &property : tag->operands())
      if (property != tag && !isa_and_nonnull<DILocation>(property))
        properties.push_back(property);
  // SimplifyCFG drops loop metadata that holds nothing but locations.
  LLVMContext &context = start->getContext();
  if (properties.size() == 2)
    properties.push_back(MDNode::get(context, MDString::get(context, "lanewise.loop")));
  MDNode *identity = MDNode::getDistinct(context, properties);
  identity->replaceOperandWith(0, identity);
  return identity;
}

/// Visits them in the order of their headers.
void forEachLoop(Function &function, function_ref<void(IrLoop)> visit) {
  if (function.isDeclaration())
    return;
  CycleInfo cycles;
  cycles.compute(function);
  for (const BasicBlock &block : function)
    if (const Cycle *cycle = cycles.getCycle(&block); cycle && cycle->getHeader() == &block)
      visit(describe(*cycle, cycles));
}

void tagAtItsTest(const IrLoop &loop) {
  if (loop.latches.empty() || any_of(loop.latches, tagOf))
    return;
  const Instruction *latch = loop.latches.front();
  const bool testsFirst =
      latch->getNumSuccessors() == 1 && any_of(successors(loop.header), [&](BasicBlock *next) {
        return !is_contained(loop.blocks, next);
      });
  const DebugLoc &place = (testsFirst ? loop.header->getTerminator() : latch)->getDebugLoc();
  if (place && place.getLine())
    recordStart(loop, place);
}

} // namespace

std::vector<IrLoop> findLoops(Module &module) {
  std::vector<IrLoop> loops;
  for (Function &function : module)
    forEachLoop(function, [&](IrLoop loop) {
      if (loop.start)
        loops.push_back(std::move(loop));
    });
  return loops;
}

void completeClangsTags(Module &module) {
  for (Function &function : module)
    forEachLoop(function, [](const IrLoop &loop) {
      const auto *tagged = find_if(loop.branches, tagOf);
      for (Instruction *latch : loop.latches)
        if (tagged != loop.branches.end() && !tagOf(latch))
          latch->setMetadata(LLVMContext::MD_loop, tagOf(*tagged));
    });
}

const DILocation *recordedStart(const BasicBlock &header) {
  for (const BasicBlock *block : predecessors(&header))
    if (const DILocation *start = startIn(tagOf(block->getTerminator())))
      return start;
  return nullptr;
}

void recordStart(const IrLoop &loop, DILocation *start) {
  if (none_of(loop.latches, tagOf)) {
    MDNode *tag = withStart(nullptr, start);
    for (Instruction *latch : loop.latches)
      latch->setMetadata(LLVMContext::MD_loop, tag);
    return;
  }
  // Latches that disagree keep their own properties. A tag on another branch may yet reach a latch.
  SmallDenseMap<const MDNode *, MDNode *> replacements;
  for (const Instruction *latch : loop.latches)
    if (const MDNode *old = tagOf(latch); old && !replacements.contains(old))
      replacements[old] = withStart(old, start);
  for (BasicBlock *block : loop.blocks)
    if (MDNode *replacement = replacements.lookup(tagOf(block->getTerminator())))
      block->getTerminator()->setMetadata(LLVMContext::MD_loop, replacement);
}

void addProperty(const IrLoop &loop, StringRef name) {
  LLVMContext &context = loop.header->getContext();
  SmallDenseMap<MDNode *, MDNode *> replacements;
  for (const Instruction *latch : loop.latches)
    if (MDNode *old = latch->getMetadata(LLVMContext::MD_loop); old && !replacements.contains(old))
      replacements[old] = makePostTransformationMetadata(
          context, old, {}, MDNode::get(context, MDString::get(context, name)));
  for (BasicBlock *block : loop.blocks)
    if (MDNode *replacement =
            replacements.lookup(block->getTerminator()->getMetadata(LLVMContext::MD_loop)))
      block->getTerminator()->setMetadata(LLVMContext::MD_loop, replacement);
}

void restoreLostTags(PassInstrumentationCallbacks &callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([](StringRef pass, const Any &subject) {
    const auto *function = any_cast<const Function *>(&subject);
    // No pass needs to know of metadata that holds only a place.
    if (function && (pass.contains("LoopPassAdaptor") || pass.contains("LoopVectorize") ||
                     pass.contains("NestOptimizer") || pass.contains("LoopUnroll")))
      forEachLoop(const_cast<Function &>(**function), tagAtItsTest);
  });
}

} // namespace lanewise::jit
