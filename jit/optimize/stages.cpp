#include "jit/optimize/stages.hpp"

#include "vectorize/passes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// Each stage prints the whole module, so all of them together need a budget, in bytes printed.
constexpr std::size_t budget = std::size_t{32} << 20;

std::string textOf(const Module &module) {
  const std::unique_ptr<Module> copy = CloneModule(module);
  StripDebugInfo(*copy);
  std::string text;
  raw_string_ostream(text) << *copy;
  return text;
}

} // namespace

void recordStages(const Module &module, PassInstrumentationCallbacks &callbacks,
                  std::vector<StageReport> &stages) {
  stages.push_back({"source", textOf(module), {}});
  struct Progress {
    std::string latest;
    std::size_t printed = 0;
    std::string function;
  };
  const auto progress = std::make_shared<Progress>(Progress{stages.back().ir, 0, {}});
  callbacks.registerBeforeNonSkippedPassCallback([progress](StringRef, const Any &subject) {
    if (const auto *function = any_cast<const Function *>(&subject))
      progress->function = (*function)->getName();
    else if (any_cast<const Module *>(&subject))
      progress->function.clear();
  });
  const auto record = [&, progress](StringRef pass, const PreservedAnalyses &preserved) {
    // Pass managers and adaptors have no name.
    std::string name(vectorize::findPass(pass) ? pass : callbacks.getPassNameForClassName(pass));
    if (name.empty() || progress->printed > budget)
      return;
    StageReport &stage = stages.emplace_back(StageReport{std::move(name), {}, progress->function});
    if (preserved.areAllPreserved())
      return;
    std::string text = textOf(module);
    progress->printed += text.size();
    if (text != progress->latest)
      stage.ir = progress->latest = std::move(text);
    if (progress->printed > budget)
      stages.push_back({"budget", "; The module is too large to record any later stage.\n", {}});
  };
  callbacks.registerAfterPassCallback(
      [record](StringRef pass, const Any &, const PreservedAnalyses &preserved) {
        record(pass, preserved);
      });
  callbacks.registerAfterPassInvalidatedCallback(record);
}

} // namespace lanewise::jit
