#include "cli/crash.hpp"
#include "cli/listings.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/json.hpp"
#include "runtime/number.hpp"

#include "cli/diverted_output.hpp"
#include "runtime/trial/comparison.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "runtime/trial/isolated_call.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace lanewise::cli {
namespace {

struct Outcome {
  std::vector<Comparison> verdicts;
  Report report;
};

Outcome compareBuilds(const Request &request) {
  const DivertedOutput silence(DivertedOutput::To::Nowhere);
  Subject subject(request);
  const Module vector = subject.compileOrTune();
  const Module scalar = subject.compile(referenceOptions());
  const Allocator allocate = guardedAllocator();
  const BoundCall scalarCall = subject.bind(scalar, allocate);
  const Signature &signature = scalarCall.signature();
  const BoundCall vectorCall(vector, signature.name,
                             copyArguments(scalarCall.arguments(), allocate));
  CallResult expected;
  std::optional<Leeway> leeway;
  if (const jit::Settings settings = settingsOf(request.options); settings.pipeline.relaxed)
    leeway.emplace(settings, subject.objectCode(), copyWithLayout(scalarCall.arguments()),
                   [&](const Arguments &near) {
                     return invokeIsolated({scalar, signature.name, near}, expected.time);
                   });
  blameCrashesOn(Suspect::Kernel);
  expected = scalarCall.invoke();
  blameCrashesOn(Suspect::VectorCode);
  const CallResult actual = vectorCall.invoke();
  return {compareCalls(signature, expected, actual, leeway), vector.report()};
}

std::string toJson(const Comparison &verdict) {
  const auto &first = verdict.firstWrong;
  return fmt::format(
      R"({{"name":{},"size":{},"different":{},"wrong":{},"largest_error":{},"first_wrong":{}}})",
      textToJson(verdict.name()), verdict.size, verdict.different, verdict.wrong,
      numberToJson(verdict.largestError),
      first ? fmt::format(R"({{"index":{},"scalar":{},"vector":{},"allowed":{}}})", first->index,
                          numberToJson(first->expected), numberToJson(first->actual),
                          numberToJson(first->allowed))
            : "null");
}

} // namespace

int check(const Request &request) {
  const auto [verdicts, report] = compareBuilds(request);
  if (request.json && !verdicts.empty())
    fmt::print("{{\"agree\":{},\"values\":[{}]}}\n",
               std::ranges::none_of(verdicts, &Comparison::wrong),
               llvm::join(llvm::map_range(verdicts, toJson), ","));
  else
    printComparisons(verdicts, report);
  requireAgreement(verdicts);
  return exitSuccess;
}

} // namespace lanewise::cli
