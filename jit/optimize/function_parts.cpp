// For each loop, many of LLVM's passes walk the dominators above it, or all users of a value. So
// their time grows with the square of the loops in a function, and a function that has very many is
// cut into parts.
//
//     f: loop 1; ...; loop 200   =>   f: f.part(); f.part.1(); ...
//
// A part is entered at one block, holds whole loops, and has nothing that depends on its frame.
#include "jit/optimize/function_parts.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::jit {
namespace {

constexpr double loopsInWhole = 128;
constexpr double loopsInPart = 32;

using Part = SetVector<BasicBlock *>;

bool needsItsFrame(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return isa<AllocaInst>(instruction) || instruction.isEHPad();
  return call->isInlineAsm() || call->getType()->isTokenTy() ||
         is_contained({Intrinsic::frameaddress, Intrinsic::returnaddress,
                       Intrinsic::addressofreturnaddress, Intrinsic::sponentry,
                       Intrinsic::stacksave, Intrinsic::stackrestore, Intrinsic::localescape,
                       Intrinsic::read_register, Intrinsic::read_volatile_register,
                       Intrinsic::write_register, Intrinsic::vastart, Intrinsic::vaend,
                       Intrinsic::eh_dwarf_cfa, Intrinsic::eh_unwind_init},
                      call->getIntrinsicID());
}

bool mayMove(const BasicBlock *block) {
  return !block->isEntryBlock() && !block->hasAddressTaken() &&
         isa<BranchInst, SwitchInst, UnreachableInst>(block->getTerminator()) &&
         none_of(*block, needsItsFrame);
}

/// A guess from its counter. Scalar evolution would take longer than the cuts save.
bool looksShort(const Loop &loop) {
  const auto isSmall = [](Value *value) {
    constexpr unsigned shortLength = 16;
    const APInt *number = nullptr;
    return match(value, m_APInt(number)) && number->abs().ule(shortLength);
  };
  const auto isBound = [&](const User *user) {
    return isa<ICmpInst>(user) && isSmall(user->getOperand(1));
  };
  return any_of(loop.getHeader()->phis(), [&](const PHINode &counter) {
    return any_of(counter.incoming_values(), isSmall) && any_of(counter.users(), isBound);
  });
}

bool usesLocalArray(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &instruction) {
    const Value *pointer = getLoadStorePointerOperand(&instruction);
    return pointer && isa<AllocaInst>(getUnderlyingObject(pointer));
  });
}

class Partition {
public:
  explicit Partition(const LoopInfo &loops) : loops_(loops) {
    // Short loops are often unrolled, and their local arrays then become variables unless a cut
    // parts them from their users.
    constexpr double shortWeight = 0.25;
    const auto all = loops.getLoopsInPreorder();
    for (const Loop *loop : reverse(all)) {
      const bool isLight = looksShort(*loop) && any_of(loop->blocks(), usesLocalArray);
      const double whole = weights_[loop] += isLight ? shortWeight : 1;
      weights_[loop->getParentLoop()] += whole;
    }
  }

  /// A part comes after those whose values it uses.
  std::vector<Part> partsOf(Function &function) {
    std::vector<Part> parts;
    if (weights_.lookup(nullptr) <= loopsInWhole)
      return parts;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      if (Part part; grow(part, block) > 0)
        parts.push_back(std::move(part));
    return parts;
  }

private:
  /// Returns the weight of the loops that it has added.
  double grow(Part &part, BasicBlock *entry) {
    double weight = add(part, entry);
    for (size_t next = 0; next < part.size(); ++next)
      for (BasicBlock *block : successors(part[next]))
        if (weight < loopsInPart)
          weight += add(part, block);
    return weight;
  }

  /// Adds the block, with the loop that it heads, if the part then still has a single entry.
  double add(Part &part, BasicBlock *block) {
    if (taken_.contains(block))
      return 0;
    const Loop *loop = loops_.getLoopFor(block);
    const bool isHeader = loop && loop->getHeader() == block;
    const auto isInside = [&](BasicBlock *from) {
      return part.contains(from) || (isHeader && loop->contains(from));
    };
    if (!part.empty() && !all_of(predecessors(block), isInside))
      return 0;
    // A loop that stays must show that a scope starts anew in each iteration.
    if (isHeader ? weights_.lookup(loop) > loopsInPart
                 : loop && any_of(*block, IsaPred<NoAliasScopeDeclInst>))
      return 0;
    const ArrayRef<BasicBlock *> blocks = isHeader ? loop->getBlocks() : ArrayRef(block);
    if (!all_of(blocks, mayMove))
      return 0;
    part.insert_range(blocks);
    taken_.insert_range(blocks);
    return isHeader ? weights_.lookup(loop) : 0;
  }

  const LoopInfo &loops_;
  /// Of each loop with those in it. Null stands for the function.
  DenseMap<const Loop *, double> weights_;
  DenseSet<const BasicBlock *> taken_;
};

/// Knows every pointer into those local arrays and `restrict` parameters that do not escape.
class PrivateObjects {
public:
  explicit PrivateObjects(const Function &function) {
    for (const Argument &parameter : function.args())
      if (parameter.hasNoAliasAttr())
        trace(parameter);
    for (const Instruction &instruction : function.getEntryBlock())
      if (isa<AllocaInst>(instruction))
        trace(instruction);
  }

  /// The pointers that are the part's only way to their objects.
  DenseSet<const Value *> solePointersOf(const Part &part) const {
    DenseMap<const Value *, SmallPtrSet<const Value *, 2>> ways;
    for (const BasicBlock *block : part)
      for (const Instruction &instruction : *block)
        for (Value *operand : instruction.operands())
          if (auto *made = dyn_cast<Instruction>(operand);
              !made || !part.contains(made->getParent()))
            for (const Value *object : objects_.lookup(operand))
              ways[object].insert(operand);
    DenseSet<const Value *> sole;
    for (const auto &[object, pointers] : ways)
      if (pointers.size() == 1 && getUnderlyingObject(*pointers.begin()) == object)
        sole.insert(*pointers.begin());
    return sole;
  }

private:
  static bool onlyAccesses(const Use &use) {
    const User *user = use.getUser();
    return isa<LoadInst, ICmpInst, MemIntrinsic, LifetimeIntrinsic>(user) ||
           (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  }

  void trace(const Value &object) {
    SetVector<const Value *> pointers;
    pointers.insert(&object);
    for (size_t next = 0; next < pointers.size(); ++next)
      for (const Use &use : pointers[next]->uses())
        if (isa<GetElementPtrInst, PHINode, SelectInst>(use.getUser()))
          pointers.insert(use.getUser());
        else if (!onlyAccesses(use))
          return;
    for (const Value *pointer : pointers)
      objects_[pointer].push_back(&object);
  }

  DenseMap<const Value *, SmallVector<const Value *, 1>> objects_;
};

void extract(Function &function, ArrayRef<Part> parts) {
  const PrivateObjects objects(function);
  std::vector<DenseSet<const Value *>> solePointers;
  for (const Part &part : parts)
    solePointers.push_back(objects.solePointersOf(part));
  const CodeExtractorAnalysisCache cache(function);
  // Backwards, so that a part's arguments are still the values that were traced.
  for (const auto [part, sole] : zip_equal(reverse(parts), reverse(solePointers))) {
    Function *made = CodeExtractor(part.getArrayRef()).extractCodeRegion(cache);
    if (!made)
      continue;
    made->setName(function.getName() + ".part");
    made->setAlignment(function.getAlign());
    for (const Use &argument : cast<CallInst>(made->user_back())->args())
      if (sole.contains(argument) && argument->getType()->isPointerTy())
        made->addParamAttr(argument.getOperandNo(), Attribute::NoAlias);
  }
}

} // namespace

PreservedAnalyses SplitFunctionsPass::run(Module &module, ModuleAnalysisManager &analyses) {
  FunctionAnalysisManager &functions =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  bool changed = false;
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (function->size() <= loopsInWhole || function->hasOptNone() ||
        function->callsFunctionThatReturnsTwice())
      continue;
    const std::vector<Part> parts =
        Partition(functions.getResult<LoopAnalysis>(*function)).partsOf(*function);
    if (parts.empty())
      continue;
    functions.clear(*function, function->getName());
    extract(*function, parts);
    changed = true;
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace lanewise::jit
