// Lanewise's passes for opt and Clang. In the JIT one target machine serves a whole module. Here
// each function names its own CPU, so each pass is set up anew for each function.
#include "plugin/remarks.hpp"
#include "vectorize/block/negate/negator.hpp"
#include "vectorize/block/quiet/quiet_vectors.hpp"
#include "vectorize/block/shuffle/shuffle_combiner.hpp"
#include "vectorize/block/slp/slp_vectorizer.hpp"
#include "vectorize/loop/loop_vectorizer.hpp"
#include "vectorize/nest/nest_optimizer.hpp"
#include "vectorize/normalize/alternation.hpp"
#include "vectorize/normalize/carry_chosen_load.hpp"
#include "vectorize/normalize/merge_stores.hpp"
#include "vectorize/normalize/reshape_loops.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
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

std::optional<TargetDescription> targetOf(const Function &function) {
  const auto cpu = cpuOf(function);
  return cpu ? std::optional(TargetDescription::of(*cpu)) : std::nullopt;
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

struct LoopPass : PassInfoMixin<LoopPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    const auto target = targetOf(function);
    if (!target || analyses.getResult<LoopAnalysis>(function).empty())
      return PreservedAnalyses::all();
    target->allowFullWidth(function);
    analyses.invalidate(function, PreservedAnalyses::none());
    const bool isChecked =
        any_of(std::array{Attribute::SanitizeAddress, Attribute::SanitizeMemory,
                          Attribute::SanitizeHWAddress, Attribute::SanitizeThread},
               [&](auto checker) { return function.hasFnAttribute(checker); });
    const LoopOptions options{.readAhead = !isChecked,
                              .vectorMath = usesVectorMath(function, analyses)};
    std::vector<LoopRemark> remarks;
    FunctionPassManager passes;
    passes.addPass(ReshapeLoopsPass());
    passes.addPass(EarlyCSEPass());
    passes.addPass(CarryChosenLoadPass());
    passes.addPass(MergeStoresPass());
    passes.addPass(CloseAlternationsPass());
    passes.addPass(SimplifyCFGPass());
    passes.addPass(InstCombinePass());
    passes.addPass(NestOptimizerPass(*target, options));
    passes.addPass(LoopVectorizerPass(*target, options, remarks));
    passes.run(function, analyses);
    for (const LoopRemark &remark : remarks)
      report(function, remark);
    return PreservedAnalyses::none();
  }
};

/// Keeps LLVM's loop vectorizer from the loops that ours has left scalar.
struct SettleLoopsPass : PassInfoMixin<SettleLoopsPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (targetOf(function))
      for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    return PreservedAnalyses::all();
  }
};

template <typename Pass> struct StraightLinePass : PassInfoMixin<StraightLinePass<Pass>> {
  explicit StraightLinePass(const char *label) : label(label) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
    const auto target = targetOf(function);
    if (!target)
      return PreservedAnalyses::all();
    Remarks remarks;
    PreservedAnalyses preserved;
    if constexpr (std::is_same_v<Pass, SlpVectorizerPass>)
      preserved =
          Pass(*target, usesVectorMath(function, analyses), remarks).run(function, analyses);
    else
      preserved = Pass(*target, remarks).run(function, analyses);
    for (const RewriteRemark &remark : remarks)
      report(function, label, remark);
    if (preserved.areAllPreserved())
      return preserved;
    target->allowFullWidth(function);
    return PreservedAnalyses::none();
  }

  const char *label;
};

struct QuietPass : PassInfoMixin<QuietPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    const auto target = targetOf(function);
    return target ? QuietVectorsPass(*target).run(function, analyses) : PreservedAnalyses::all();
  }
};

constexpr const char *slpName = "lanewise-slp";
constexpr const char *shuffleName = "lanewise-shuffle";
constexpr const char *negateName = "lanewise-negate";

bool addPass(StringRef name, FunctionPassManager &passes) {
  if (name == "lanewise-loop")
    passes.addPass(LoopPass());
  else if (name == slpName)
    passes.addPass(StraightLinePass<SlpVectorizerPass>(slpName));
  else if (name == shuffleName)
    passes.addPass(StraightLinePass<ShuffleCombinerPass>(shuffleName));
  else if (name == negateName)
    passes.addPass(StraightLinePass<NegatorPass>(negateName));
  else if (name == "lanewise-quiet")
    passes.addPass(QuietPass());
  else
    return false;
  return true;
}

/// In `opt`, any of our passes may be the first or the last.
bool addNamedPass(StringRef name, FunctionPassManager &passes,
                  ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
  FunctionPassManager named;
  named.addPass(WorkaroundsPass(Destination::Optimizer));
  if (name != "lanewise-workarounds" && !addPass(name, named))
    return false;
  named.addPass(WorkaroundsPass(Destination::Elsewhere));
  passes.addPass(std::move(named));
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
  builder.registerFullLinkTimeOptimizationLastEPCallback(workarounds(Destination::Elsewhere));
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel level) {
    if (wantsSpeed(level))
      passes.addPass(WorkaroundsPass(Destination::Optimizer));
  });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel level) {
        if (!wantsSpeed(level))
          return;
        passes.addPass(LoopPass());
        addPass(slpName, passes);
        passes.addPass(SettleLoopsPass());
        passes.addPass(WorkaroundsPass(Destination::Optimizer));
      });
  // These go after the last InstCombine, which moves shuffles and negations to places of its own.
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase /*phase*/) {
        if (!wantsSpeed(level))
          return;
        FunctionPassManager last;
        addPass(negateName, last);
        addPass(shuffleName, last);
        last.addPass(QuietPass());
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
