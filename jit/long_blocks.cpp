// The time that LLVM takes to select and to schedule a block's instructions grows with the square
// of their number. The pieces of a block fall through to each other, so a cut costs no jump.
#include "jit/long_blocks.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

constexpr size_t longestWhole = 2000;
constexpr size_t longestPiece = 500;

/// For each position, how many values are made before it and used from there on.
std::vector<int> valuesAcross(ArrayRef<Instruction *> code) {
  std::vector<int> counts(code.size());
  SmallPtrSet<const Value *, 32> live;
  for (size_t position = code.size(); position-- > 0;) {
    live.erase(code[position]);
    for (const Value *operand : code[position]->operands())
      if (const auto *made = dyn_cast<Instruction>(operand);
          made && made->getParent() == code[position]->getParent())
        live.insert(made);
    counts[position] = static_cast<int>(live.size());
  }
  return counts;
}

/// The back end joins blocks again, unless their address is in use. Nothing of this section is
/// written to the object.
void keepApart(BasicBlock &block) {
  Constant *address = BlockAddress::get(&block);
  auto *holder = new GlobalVariable(address->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, address, "piece");
  holder->setSection("llvm.metadata");
  block.getModule()->insertGlobalVariable(holder);
}

void split(BasicBlock &block) {
  std::vector<Instruction *> code;
  for (Instruction &instruction : make_range(block.getFirstInsertionPt(), block.end())) {
    // Outside the entry block, it would move the stack pointer.
    if (const auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
      code.clear();
    else
      code.push_back(&instruction);
  }
  const std::vector<int> across = valuesAcross(code);
  // From the end, since a cut moves all that follows it.
  for (auto end = across.end(); end > across.begin() + std::min(longestPiece, across.size());) {
    end = std::min_element(end - longestPiece, end - longestPiece / 2);
    keepApart(*block.splitBasicBlock(code[end - across.begin()], "piece"));
  }
}

} // namespace

void splitLongBlocks(Function &function) {
  for (BasicBlock &block : function)
    if (block.size() > longestWhole)
      split(block);
}

} // namespace lanewise::jit
