#include "jit/pipeline.hpp"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {

llvm::Expected<PipelineReport> optimize(llvm::Module &module, llvm::TargetMachine &machine,
                                        const PipelineOptions &options) {
  PipelineReport report;
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = true;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  const auto level = llvm::OptimizationLevel::O3;
  llvm::ModulePassManager passes =
      options.vectorizer == Vectorizer::Llvm
          ? builder.buildPerModuleDefaultPipeline(level)
          : builder.buildModuleSimplificationPipeline(level, llvm::ThinOrFullLTOPhase::None);
  passes.run(module, modules);
  if (llvm::verifyModule(module))
    return llvm::createStringError("the optimizer made invalid IR");
  return report;
}

} // namespace lanewise::jit
