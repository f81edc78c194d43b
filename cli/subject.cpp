#include "cli/subject.hpp"

#include "cli/crash.hpp"
#include "cli/diverted_output.hpp"
#include "cli/remote.hpp"
#include "cli/terminal.hpp"
#include "runtime/engine/overlay.hpp"
#include "runtime/engine/source_file.hpp"
#include "runtime/trial/guarded_array.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace lanewise::cli {

Subject::Subject(const Request &request) : request_(request), source_(readSource(request.file)) {}

Module Subject::compile(const Options &overrides) {
  const Options options = overlay(namedAfter(request_.file, request_.options), overrides);
  Module module = request_.remote.empty() ? engine_.compile(source_, options)
                                          : connect(request_).load(engine_, source_, options);
  if (!std::exchange(warned_, true))
    printDiagnostics(module.report().diagnostics);
  return module;
}

Module Subject::compileOrTune() {
  if (request_.tuningBudget.count() == 0)
    return compile();
  const DivertedOutput silence(DivertedOutput::To::Nowhere);
  const BoundCall call = bind(compile(), Array::zeros);
  blameCrashesOn(Suspect::Kernel);
  const Tuning tuning =
      engine_.tune(source_, request_.function, call.arguments(),
                   namedAfter(request_.file, request_.options), request_.tuningBudget);
  blameCrashesOn(Suspect::Compiler);
  for (const auto [index, candidate] : llvm::enumerate(tuning.candidates))
    printTo(stderr, fmt::format("{} {:>9}  {}{}{}\n", index == tuning.winner ? '*' : ' ',
                                formatTime(candidate.callTime), candidate.plan,
                                index == 0 ? " (the cost model's choice)" : "",
                                candidate.agrees ? "" : " (differs from scalar code)"));
  return tuning.module;
}

std::string Subject::objectCode() const {
  return engine_.emit(source_, Format::Object, namedAfter(request_.file, request_.options)).code;
}

BoundCall Subject::bind(const Module &module, const Allocator &allocate) {
  const Signature &signature = module.signature(request_.function);
  if (request_.tuningBudget.count() == 0)
    return {module, request_.function, parseValues(request_.values, signature, allocate, context_),
            allocate};
  if (!values_)
    values_ = parseValues(request_.values, signature, Array::zeros, context_);
  return {module, request_.function, copyArguments(*values_, allocate), allocate};
}

} // namespace lanewise::cli
