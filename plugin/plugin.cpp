// Lanewise's passes for opt and Clang. In the JIT one target machine serves a whole module. Here
// each function names its own CPU, so each pass is set up anew for each function.
#include "plugin/remarks.hpp"
#include "vectorize/passes.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace lanewise::vectorize;

namespace lanewise::plugin {
namespace {

/// Nothing unless the function is for x86-64 and may use vector registers.
std::unique_ptr<MCSubtargetInfo> cpuOf(const Function &function) {
  const Triple &triple = function.getParent()->getTargetTriple();
  std::string fault;
  const Target *target = TargetRegistry::lookupTarget(triple, fault);
  if (!target || triple.getArch() != Triple::x86_64 || triple.isX32() ||
      function.hasFnAttribute(Attribute::NoImplicitFloat))
    return nullptr;
  const StringRef name = function.getFnAttribute("target-cpu").getValueAsString();
  std::unique_ptr<MCSubtargetInfo> cpu(
      target->createMCSubtargetInfo(triple, name.empty() ? "x86-64" : name,
                                    function.getFnAttribute("target-features").getValueAsString()));
  return cpu->checkFeatures("+sse2") ? std::move(cpu) : nullptr;
}

struct WorkaroundsPass : PassInfoMixin<WorkaroundsPass> {
  explicit WorkaroundsPass(Destination destination) : destination(destination) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
    const auto cpu = cpuOf(function);
    return cpu ? AvoidFaultsPass(*cpu, destination).run(function, analyses)
               : PreservedAnalyses::all();
  }

  Destination destination;
};

/// Whether the build has asked for glibc's vector math, with -fveclib=libmvec.
bool usesVectorMath(Function &function, FunctionAnalysisManager &analyses) {
  return analyses.getResult<TargetLibraryAnalysis>(function)
      .getVectorizedFunction("sinf", ElementCount::getFixed(4))
      .starts_with("_ZGV");
}

std::optional<PassSetup> setUp(Function &function, FunctionAnalysisManager &analyses) {
  const auto cpu = cpuOf(function);
  if (!cpu)
    return std::nullopt;
  const bool isChecked = any_of(std::array{Attribute::SanitizeAddress, Attribute::SanitizeMemory,
                                           Attribute::SanitizeHWAddress, Attribute::SanitizeThread},
                                [&](auto checker) { return function.hasFnAttribute(checker); });
  return PassSetup{TargetDescription::of(*cpu),
                   {.readAhead = !isChecked, .vectorMath = usesVectorMath(function, analyses)}};
}

void conclude(Function &function, const Remarks &remarks) {
  for (const LoopRemark &remark : remarks.loops)
    report(function, remark);
  for (const RewriteRemark &remark : remarks.rewrites)
    report(function, remark);
  if (!remarks.loops.empty() || any_of(remarks.rewrites, std::mem_fn(&RewriteRemark::isApplied)))
    TargetDescription::of(*cpuOf(function)).allowFullWidth(function);
}

/// Keeps LLVM's loop vectorizer from the loops that ours has left scalar.
struct SettleLoopsPass : PassInfoMixin<SettleLoopsPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (cpuOf(function))
      for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    return PreservedAnalyses::all();
  }
};

/// Adds the passes of these phases, or only those that answer to a name. Between the phases ahead
/// of the loop vectorizer run the passes of LLVM that they count on.
void addPhases(FunctionPassManager &passes, Phase first, Phase last, StringRef only = {}) {
  for (const Phase phase : enum_seq_inclusive(first, last, force_iteration_on_noniterable_enum)) {
    if (phase != first && phase == Phase::Promoted)
      passes.addPass(SROAPass(SROAOptions::ModifyCFG));
    if (phase != first && phase == Phase::Hoisted)
      passes.addPass(EarlyCSEPass());
    if (phase != first && phase == Phase::Loops) {
      passes.addPass(SimplifyCFGPass());
      passes.addPass(InstCombinePass());
    }
    passes.addPass(RunPhase(phase, {setUp, conclude}, only));
  }
}

/// In `opt`, any of our passes may be the first or the last.
bool addNamedPass(StringRef name, FunctionPassManager &passes,
                  ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
  const vectorize::Pass *named = findPass(name);
  if (!named && name != "lanewise-workarounds")
    return false;
  passes.addPass(WorkaroundsPass(Destination::Optimizer));
  if (named) {
    const auto serves = [&](const vectorize::Pass &pass) {
      return pass.answersTo(named->shortName());
    };
    addPhases(passes, find_if(passTable(), serves)->phase, named->phase, named->shortName());
  }
  passes.addPass(WorkaroundsPass(Destination::Elsewhere));
  return true;
}

bool wantsSpeed(OptimizationLevel level) {
  return level == OptimizationLevel::O2 || level == OptimizationLevel::O3;
}

void registerPasses(PassBuilder &builder) {
  protectBackEnd();
  builder.registerPipelineParsingCallback(addNamedPass);
  const auto workarounds = [](Destination destination) {
    return [=](ModulePassManager &passes, OptimizationLevel level) {
      if (wantsSpeed(level))
        passes.addPass(createModuleToFunctionPassAdaptor(WorkaroundsPass(destination)));
    };
  };
  builder.registerPipelineStartEPCallback(workarounds(Destination::Optimizer));
  builder.registerPipelineEarlySimplificationEPCallback([](ModulePassManager &passes,
                                                           OptimizationLevel level,
                                                           ThinOrFullLTOPhase /*phase*/) {
    if (wantsSpeed(level))
      passes.addPass(createModuleToFunctionPassAdaptor(RunPhase(Phase::Source, {setUp, conclude})));
  });
  builder.registerFullLinkTimeOptimizationLastEPCallback(workarounds(Destination::Elsewhere));
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel level) {
    if (wantsSpeed(level))
      passes.addPass(WorkaroundsPass(Destination::Optimizer));
  });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (!wantsSpeed(level))
          return;
        addPhases(passes, Phase::Counted, Phase::Blocks);
        passes.addPass(SettleLoopsPass());
        passes.addPass(WorkaroundsPass(Destination::Optimizer));
      });

  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase /*phase*/) {
        if (!wantsSpeed(level))
          return;
        FunctionPassManager last;
        addPhases(last, Phase::Last, Phase::Last);
        // With -flto or -emit-llvm, another program takes over from here.
        last.addPass(WorkaroundsPass(Destination::Elsewhere));
        passes.addPass(createModuleToFunctionPassAdaptor(std::move(last)));
      });
}

} // namespace
} // namespace lanewise::plugin

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Lanewise", LANEWISE_VERSION, lanewise::plugin::registerPasses};
}
