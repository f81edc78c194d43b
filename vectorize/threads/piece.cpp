// Copies a loop into a function of its own. What the loop takes from outside is computed there
// again where that is cheap, so that the later passes still see strides, constants and `restrict`.
#include "vectorize/loop/inductions.hpp"
#include "vectorize/threads/parallel_loop.hpp"
#include "vectorize/threads/threads.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::vectorize::threads {
namespace {

class Outliner {
public:
  Outliner(const ParallelLoop &parallel, ArrayRef<Value *> steps)
      : parallel_(parallel), loop_(*parallel.loop), steps_(steps) {
    repeated_.insert_range(parallel.privates);
    for (BasicBlock *block : loop_.blocks())
      for (Instruction &instruction : *block)
        if (block != loop_.getHeader() || !isa<PHINode>(instruction))
          for (Value *operand : instruction.operand_values())
            take(operand);
    for (const auto [phi, step] : zip_equal(make_first_range(parallel.inductions), steps)) {
      for (Value *operand : phi->incoming_values())
        take(operand);
      take(step);
    }
  }

  /// Whether no input is a way into the parent's copy of what each thread has for itself.
  bool isPossible() const {
    return all_of(parallel_.privates,
                  [](const AllocaInst *variable) { return variable->isStaticAlloca(); }) &&
           all_of(inputs_, [&](const Value *input) {
             return input->getType()->isSized() &&
                    none_of(objectsOf(input), [&](const Value *object) {
                      return is_contained(parallel_.privates, object);
                    });
           });
  }

  Piece run(const SmallPtrSetImpl<const Value *> &sealed) {
    LLVMContext &context = loop_.getHeader()->getContext();
    auto types = map_to_vector(inputs_, [](const Value *input) { return input->getType(); });
    types.append(2, Type::getInt64Ty(context));
    auto *results =
        StructType::get(context, map_to_vector(parallel_.reductions, [](const Reduction &each) {
                          return each.phi->getType();
                        }));
    Function *function = functionBeside(*loop_.getHeader()->getParent(),
                                        FunctionType::get(results, types, false), "piece");
    for (const auto [input, parameter] : zip(inputs_, function->args())) {
      copies_[input] = &parameter;
      const auto isOtherWay = [&, object = input](const Value *other) {
        return other != object && is_contained(objectsOf(other), object);
      };
      if (sealed.contains(input) && none_of(inputs_, isOtherWay))
        parameter.addAttr(Attribute::NoAlias);
    }
    writeBody(*function);
    return {function, SmallVector<Value *>(inputs_.getArrayRef())};
  }

private:
  static SmallVector<const Value *, 4> objectsOf(const Value *value) {
    SmallVector<const Value *, 4> objects;
    if (value->getType()->isPointerTy())
      getUnderlyingObjects(value, objects, nullptr, /*MaxLookup=*/0);
    return objects;
  }

  void take(Value *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 12;
    auto *instruction = dyn_cast<Instruction>(value);
    if (instruction ? loop_.contains(instruction) || repeated_.contains(instruction)
                    : !isa<Argument>(value))
      return;
    // Floats are left out, since they may raise flags, and a freeze need not give one value twice.
    const bool isCheap = isa<GetElementPtrInst, BinaryOperator, SExtInst, ZExtInst, TruncInst,
                             ICmpInst, MinMaxIntrinsic>(value) &&
                         !value->getType()->isFPOrFPVectorTy();
    if (!isCheap || depth == maxDepth || inputs_.contains(value)) {
      inputs_.insert(value);
      return;
    }
    for (Value *operand : instruction->operand_values())
      take(operand, depth + 1);
    repeated_.insert(instruction);
  }

  Value *copyOf(Value *value) { return MapValue(value, copies_, RF_NoModuleLevelChanges); }

  void writeBody(Function &function) {
    BasicBlock *entry = BasicBlock::Create(function.getContext(), "entry", &function);
    IRBuilder<> ir(entry);
    copies_[loop_.getLoopPreheader()] = entry;
    for (Instruction *instruction : repeated_)
      copies_[instruction] = instruction->clone();
    for (Instruction *instruction : repeated_)
      cast<Instruction>(copies_[instruction])->insertInto(entry, entry->end());
    SmallVector<BasicBlock *> blocks{entry};
    for (const BasicBlock *block : loop_.blocks())
      copies_[block] = blocks.emplace_back(CloneBasicBlock(block, copies_, "", &function));
    BasicBlock *exit = BasicBlock::Create(function.getContext(), "exit", &function);

    copies_[loop_.getExitBlock()] = exit;
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        instruction.dropDbgRecords();
    remapInstructionsInBlocks(blocks, copies_);

    Value *first = function.getArg(inputs_.size());
    for (const auto [original, step] : zip_equal(make_first_range(parallel_.inductions), steps_)) {
      auto *phi = cast<PHINode>(copies_[original]);
      phi->setIncomingValueForBlock(
          entry, advanced(ir, phi->getIncomingValueForBlock(entry), copyOf(step), first));
    }
    auto *header = cast<BasicBlock>(copies_[loop_.getHeader()]);
    auto *latch = cast<BasicBlock>(copies_[loop_.getLoopLatch()]);
    ir.CreateBr(header);
    setLength(*entry, *header, *latch, function.getArg(inputs_.size() + 1));

    ir.SetInsertPoint(exit);
    Value *results = PoisonValue::get(function.getReturnType());
    for (const auto [index, reduction] : enumerate(parallel_.reductions)) {
      auto *phi = cast<PHINode>(copies_[reduction.phi]);
      phi->setIncomingValueForBlock(entry, reduction.identity());
      // A part of a sum may wrap where the whole does not.
      for (const Instruction *step : reduction.steps)
        cast<Instruction>(copies_[step])->dropPoisonGeneratingAnnotations();
      results = ir.CreateInsertValue(results, phi->getIncomingValueForBlock(latch), index);
    }
    ir.CreateRet(results);
  }

  const ParallelLoop &parallel_;
  const Loop &loop_;
  ArrayRef<Value *> steps_;
  SetVector<Value *> inputs_;
  /// Each comes after those that it uses.
  SetVector<Instruction *> repeated_;
  ValueToValueMapTy copies_;
};

} // namespace

Function *functionBeside(Function &parent, FunctionType *type, StringRef suffix) {
  Function *function = Function::Create(type, GlobalValue::InternalLinkage,
                                        parent.getName() + "." + suffix, parent.getParent());
  for (const Attribute attribute : parent.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::UWTable) ||
        attribute.hasAttribute(Attribute::NullPointerIsValid))
      function->addFnAttr(attribute);
  function->addFnAttr(threadCodeAttribute);
  function->addFnAttr(Attribute::NoInline);
  function->setDoesNotThrow();
  function->setAlignment(parent.getAlign());
  return function;
}

std::optional<Piece> outline(const ParallelLoop &parallel, ArrayRef<Value *> steps,
                             const SmallPtrSetImpl<const Value *> &sealed) {
  Outliner outliner(parallel, steps);
  return outliner.isPossible() ? std::optional(outliner.run(sealed)) : std::nullopt;
}

} // namespace lanewise::vectorize::threads
