#include "jit/optimize/simplification.hpp"

#include "jit/optimize/function_parts.hpp"
#include "jit/optimize/number_types.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/AggressiveInstCombine/AggressiveInstCombine.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/GlobalOpt.h>
#include <llvm/Transforms/IPO/InferFunctionAttrs.h>
#include <llvm/Transforms/IPO/Inliner.h>
#include <llvm/Transforms/IPO/SCCP.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/CorrelatedValuePropagation.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/DivRemPairs.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopIdiomRecognize.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/MemCpyOptimizer.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Scalar/TailRecursionElimination.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

constexpr int optimizationLevel = 3;

SimplifyCFGOptions branchOptions() { return SimplifyCFGOptions().convertSwitchRangeToICmp(true); }

struct SpellOutHalvesPass : PassInfoMixin<SpellOutHalvesPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager & /*analyses*/) {
    spellOutHalfRoundings(function);
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

FunctionPassManager intoRegisters() {
  FunctionPassManager passes;
  passes.addPass(LowerExpectIntrinsicPass());
  passes.addPass(SimplifyCFGPass());
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  return passes;
}

void addCombining(FunctionPassManager &passes, const MCSubtargetInfo &cpu) {
  passes.addPass(vectorize::AvoidFaultsPass(cpu));
  passes.addPass(InstCombinePass());
}

void addHoisting(FunctionPassManager &passes) {
  passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
}

void addLoopPasses(FunctionPassManager &passes, const MCSubtargetInfo &cpu) {
  LoopPassManager shaping;
  // Hoisting ahead of rotation spares it from copying invariants; speculating would drop metadata.
  LICMOptions cautious;
  cautious.AllowSpeculation = false;
  shaping.addPass(LICMPass(cautious));
  shaping.addPass(LoopRotatePass());
  shaping.addPass(LICMPass(LICMOptions()));
  shaping.addPass(SimpleLoopUnswitchPass(/*NonTrivial=*/true));
  passes.addPass(createFunctionToLoopPassAdaptor(std::move(shaping), /*UseMemorySSA=*/true));
  passes.addPass(SimplifyCFGPass(branchOptions()));
  addCombining(passes, cpu);

  LoopPassManager counting;
  counting.addPass(LoopIdiomRecognizePass());
  counting.addPass(IndVarSimplifyPass());
  counting.addPass(LoopDeletionPass());
  counting.addPass(LoopFullUnrollPass(optimizationLevel, /*OnlyWhenForced=*/true));
  passes.addPass(createFunctionToLoopPassAdaptor(std::move(counting)));
}

FunctionPassManager functionSimplification(const MCSubtargetInfo &cpu,
                                           const vectorize::PassHost &host) {
  FunctionPassManager passes;
  passes.addPass(SpellOutHalvesPass());
  passes.addPass(LowerConstantIntrinsicsPass());
  passes.addPass(JumpThreadingPass());
  passes.addPass(CorrelatedValuePropagationPass());
  passes.addPass(SimplifyCFGPass(branchOptions()));
  // Arms that became a select often share work, which hides idioms such as a CRC's step.
  passes.addPass(EarlyCSEPass());
  addCombining(passes, cpu);
  // It joins the bytes of a word into one load, and narrows variables whose high bits are unread.
  passes.addPass(AggressiveInstCombinePass());
  passes.addPass(TailCallElimPass());
  addLoopPasses(passes, cpu);
  passes.addPass(vectorize::RunPhase(vectorize::Phase::Counted, host));
  // Unrolling leaves small arrays with constant indices.
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(vectorize::RunPhase(vectorize::Phase::Promoted, host));
  // This also turns a value that one iteration stores and the next one loads into a phi.
  passes.addPass(GVNPass());
  addCombining(passes, cpu);
  passes.addPass(CorrelatedValuePropagationPass());
  passes.addPass(ADCEPass());
  passes.addPass(vectorize::AvoidFaultsPass(cpu));
  passes.addPass(MemCpyOptPass());
  passes.addPass(DSEPass());
  addHoisting(passes);
  passes.addPass(vectorize::RunPhase(vectorize::Phase::Hoisted, host));
  passes.addPass(SimplifyCFGPass(branchOptions().hoistCommonInsts(true).sinkCommonInsts(true)));
  addCombining(passes, cpu);
  return passes;
}

bool callsOwnFunctions(const Module &module) {
  return any_of(module, [](const Function &function) {
    return !function.isDeclaration() && !function.use_empty();
  });
}

} // namespace

ModulePassManager simplification(const Module &module, const MCSubtargetInfo &cpu,
                                 const vectorize::PassHost &host) {
  ModulePassManager passes;
  passes.addPass(InferFunctionAttrsPass());
  passes.addPass(createModuleToFunctionPassAdaptor(intoRegisters()));
  if (!module.global_empty())
    passes.addPass(GlobalOptPass());
  if (callsOwnFunctions(module)) {
    passes.addPass(IPSCCPPass());
    passes.addPass(
        createModuleToFunctionPassAdaptor(vectorize::RunPhase(vectorize::Phase::Source, host)));
    ModuleInlinerWrapperPass inliner(getInlineParams(optimizationLevel, /*SizeOptLevel=*/0));
    FunctionPassManager tidying = intoRegisters();
    addCombining(tidying, cpu);
    inliner.getPM().addPass(createCGSCCToFunctionPassAdaptor(std::move(tidying)));
    inliner.getPM().addPass(PostOrderFunctionAttrsPass());
    passes.addPass(std::move(inliner));
  }
  passes.addPass(GlobalDCEPass());
  passes.addPass(SplitFunctionsPass());
  passes.addPass(createModuleToFunctionPassAdaptor(functionSimplification(cpu, host)));
  return passes;
}

ModulePassManager quickSimplification(const Module &module) {
  const auto tidying = [] {
    FunctionPassManager passes;
    passes.addPass(SROAPass(SROAOptions::ModifyCFG));
    passes.addPass(EarlyCSEPass());
    passes.addPass(SimplifyCFGPass());
    return passes;
  };
  ModulePassManager passes;
  if (callsOwnFunctions(module)) {
    ModuleInlinerWrapperPass inliner(getInlineParams(/*OptLevel=*/1, /*SizeOptLevel=*/0));
    inliner.getPM().addPass(createCGSCCToFunctionPassAdaptor(tidying()));
    passes.addPass(std::move(inliner));
  } else {
    passes.addPass(createModuleToFunctionPassAdaptor(tidying()));
  }
  passes.addPass(GlobalDCEPass());
  passes.addPass(createModuleToFunctionPassAdaptor(SpellOutHalvesPass()));
  return passes;
}

FunctionPassManager finishing(const MCSubtargetInfo &cpu) {
  FunctionPassManager passes;
  passes.addPass(SimplifyCFGPass(branchOptions()));
  // Guards of inner loops are often invariant in the outer ones.
  addHoisting(passes);
  passes.addPass(LoopUnrollPass(LoopUnrollOptions(optimizationLevel)));
  passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  passes.addPass(EarlyCSEPass());
  addCombining(passes, cpu);
  passes.addPass(DivRemPairsPass());
  passes.addPass(
      SimplifyCFGPass(branchOptions().convertSwitchToLookupTable(true).needCanonicalLoops(false)));
  return passes;
}

} // namespace lanewise::jit
