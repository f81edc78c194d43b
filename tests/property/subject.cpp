#include "tests/property/subject.hpp"

#include "vectorize/cost/prices.hpp"
#include "vectorize/passes.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace lanewise::vectorize;

namespace lanewise::property {
namespace {

TargetDescription targetFor(StringRef cpu) {
  InitializeNativeTarget();
  const Triple triple("x86_64-unknown-linux-gnu");
  std::string fault;
  const std::unique_ptr<MCSubtargetInfo> info(
      TargetRegistry::lookupTarget(triple, fault)->createMCSubtargetInfo(triple, cpu, ""));
  return TargetDescription::of(*info);
}

double costOf(const Function &function, const TargetDescription &target) {
  double cost = 0;
  for (const Instruction &instruction : instructions(function))
    cost += priceOf(instruction, target).weight();
  return cost;
}

void run(FunctionPassManager passes, Function &function) {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, components, modules);
  passes.run(function, functions);
  std::string faults;
  raw_string_ostream out(faults);
  if (verifyFunction(function, &out))
    throw std::logic_error(faults + textOf(function));
}

} // namespace

Subject::Subject(const std::string &text, ArrayRef<Pass> passes, StringRef cpu) {
  SMDiagnostic fault;
  before_ = parseAssemblyString(text, fault, context_);
  if (!before_)
    throw std::invalid_argument((fault.getMessage() + " in " + fault.getLineContents()).str());
  // In the JIT's pipeline, too, the passes meet no dead code.
  FunctionPassManager tidying;
  tidying.addPass(DCEPass());
  run(std::move(tidying), *before_->begin());
  after_ = CloneModule(*before_);

  const TargetDescription target = targetFor(cpu);
  // The byte combiner writes x86 intrinsics and undef, which the evaluator lacks. Kernels test it.
  const PassHost host{
      [&](Function &, FunctionAnalysisManager &) { return PassSetup{target, {}, {"bytes"}}; },
      [&](Function &, const Remarks &remarks) {
        isRewritten_ |= any_of(remarks.rewrites, std::mem_fn(&RewriteRemark::isApplied));
      }};
  FunctionPassManager pipeline;
  for (const Pass pass : passes)
    if (pass == Pass::Slp)
      pipeline.addPass(RunPhase(Phase::Blocks, host));
    else
      pipeline.addPass(RunPhase(Phase::Last, host, pass == Pass::Negate ? "negate" : "shuffle"));
  run(std::move(pipeline), *after_->begin());

  addedCost_ = costOf(after(), target) - costOf(before(), target);
}

std::string textOf(const Function &function) {
  std::string text;
  raw_string_ostream(text) << function;
  return text;
}

} // namespace lanewise::property
