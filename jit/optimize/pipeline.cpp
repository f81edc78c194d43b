#include "jit/optimize/pipeline.hpp"

#include "jit/math/expansion.hpp"
#include "jit/optimize/loop_tags.hpp"
#include "jit/optimize/number_types.hpp"
#include "jit/optimize/pass_limit.hpp"
#include "jit/optimize/relaxed_floats.hpp"
#include "jit/optimize/simplification.hpp"
#include "jit/optimize/stages.hpp"
#include "jit/optimize/unoptimized.hpp"
#include "vectorize/passes.hpp"
#include "vectorize/threads/threads.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// Of glibc's libmvec, only the x86-64 functions are known.
bool usesVectorMath(const TargetMachine &machine, const PipelineOptions &options) {
  return options.relaxed && machine.getTargetTriple().isX86();
}

ModulePassManager ownPipeline(Module &module, const TargetMachine &machine,
                              const PipelineOptions &options, PipelineReport &report) {
  const MCSubtargetInfo &cpu = *machine.getMCSubtargetInfo();
  const auto target = vectorize::TargetDescription::of(cpu);
  for (Function &function : module)
    if (!function.isDeclaration()) {
      target.allowFullWidth(function);
      // A kernel of a few instructions then takes one fetch.
      function.setAlignment(std::max(function.getAlign().valueOrOne(), Align(64)));
    }
  vectorize::PassSetup setup{target, options.loop, options.disabled};
  setup.options.estimates = options.relaxed;
  // Without the instruction, each fma in our own functions is a call for each lane.
  setup.options.vectorMath =
      options.portable ? target.fusesMultiplyAdd() : usesVectorMath(machine, options);
  // Any compiler unrolls short loops, so scalar code does too.
  if (options.vectorizer == Vectorizer::None)
    for (const vectorize::Pass &pass : vectorize::passTable())
      if (pass.shortName() != "unroll")
        setup.disabled.emplace_back(pass.shortName());
  const vectorize::PassHost host{[=](Function &, FunctionAnalysisManager &) { return setup; },
                                 [&](Function &function, const vectorize::Remarks &remarks) {
                                   if (function.hasFnAttribute(vectorize::threadCodeAttribute))
                                     return;
                                   append_range(report.loops, remarks.loops);
                                   append_range(report.rewrites, remarks.rewrites);
                                 }};

  FunctionPassManager late;
  // Variables and branches have become phis and selects since the first time.
  if (options.relaxed)
    late.addPass(RelaxFloatsPass());
  late.addPass(vectorize::RunPhase(vectorize::Phase::Loops, host));
  late.addPass(finishing(cpu));
  late.addPass(vectorize::RunPhase(vectorize::Phase::Blocks, host));
  late.addPass(vectorize::RunPhase(vectorize::Phase::Last, host));
  ModulePassManager passes = simplification(module, cpu, host);
  passes.addPass(createModuleToFunctionPassAdaptor(std::move(late)));
  return passes;
}

} // namespace

Expected<PipelineReport> optimize(Module &module, TargetMachine &machine,
                                  const PipelineOptions &options) {
  using Clock = std::chrono::steady_clock;
  PipelineReport report;
  SetVector<StringRef> passNames;
  Clock::time_point started;
  PassInstrumentationCallbacks callbacks;
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef name, const Any &) {
    passNames.insert(name);
    if (vectorize::findPass(name))
      started = Clock::now();
  });
  callbacks.registerAfterPassCallback([&](StringRef name, const Any &, const PreservedAnalyses &) {
    if (vectorize::findPass(name))
      report.vectorizeTime += Clock::now() - started;
  });

  restoreLostTags(callbacks);
  if (options.recordsStages)
    recordStages(module, callbacks, report.stages);
  if (options.stopAfter)
    limitOwnPasses(*options.stopAfter, callbacks, report.lastRun);

  TargetLibraryInfoImpl library(module.getTargetTriple(),
                                usesVectorMath(machine, options) &&
                                        options.vectorizer == Vectorizer::Llvm
                                    ? VectorLibrary::LIBMVEC
                                    : VectorLibrary::NoLibrary);
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  for (Function &function : module.getFunctionDefs()) {
    spellOutComplexQuotients(function, options.relaxed && options.optimizes);
    // Our own pipeline does it once variables are in registers.
    if (!options.optimizes || options.vectorizer == Vectorizer::Llvm)
      spellOutHalfRoundings(function);
    for (const std::string &name : options.skippedWorkarounds)
      vectorize::skipWorkaround(function, name);
    avoidFaults(function, *machine.getMCSubtargetInfo(), vectorize::Destination::Optimizer);
  }
  if (options.relaxed)
    createModuleToFunctionPassAdaptor(RelaxFloatsPass()).run(module, modules);
  ModulePassManager passes;
  if (!options.optimizes) {
    passes.addPass(AlwaysInlinerPass());
    passes.addPass(GlobalDCEPass());
  } else if (options.quick) {
    passes = quickSimplification(module);
  } else if (options.vectorizer == Vectorizer::Llvm) {
    builder.registerPeepholeEPCallback([&](FunctionPassManager &later, OptimizationLevel) {
      later.addPass(vectorize::AvoidFaultsPass(*machine.getMCSubtargetInfo()));
    });
    passes = builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3);
  } else {
    passes = ownPipeline(module, machine, options, report);
  }
  passes.run(module, modules);
  if (options.portable)
    expandMath(module, vectorize::TargetDescription::of(*machine.getMCSubtargetInfo()),
               options.optimizes && !options.quick);
  if (!options.optimizes)
    isolateInstructions(module);

  std::string faults;
  raw_string_ostream out(faults);
  if (verifyModule(module, &out))
    return createStringError("the optimizer made invalid IR: " + faults);
  report.passes.assign(passNames.begin(), passNames.end());
  return report;
}

} // namespace lanewise::jit
