#include "cli/crash.hpp"
#include "cli/diverted_output.hpp"
#include "cli/listings.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/trial/comparison.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "runtime/trial/isolated_call.hpp"
#include "support/json.hpp"

#include <fmt/format.h>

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

Json toJson(std::span<const Comparison> verdicts) {
  Json json = {{"agree", std::ranges::none_of(verdicts, &Comparison::wrong)}};
  for (const Comparison &verdict : verdicts) {
    Json firstWrong;
    if (const auto &first = verdict.firstWrong)
      firstWrong = {{"index", first->index},
                    {"part", first->part},
                    {"scalar", jsonOf(first->expected)},
                    {"vector", jsonOf(first->actual)},
                    {"allowed", jsonOf(first->allowed)}};
    json["values"].push_back({{"name", verdict.name()},
                              {"size", verdict.size},
                              {"different", verdict.different},
                              {"wrong", verdict.wrong},
                              {"largest_error", jsonOf(verdict.largestError)},
                              {"first_wrong", firstWrong}});
  }
  return json;
}

} // namespace

int check(const Request &request) {
  const auto [verdicts, report] = compareBuilds(request);
  if (request.json && !verdicts.empty())
    fmt::print("{}\n", writeJson(toJson(verdicts)));
  else
    printComparisons(verdicts, report);
  requireAgreement(verdicts);
  return exitSuccess;
}

} // namespace lanewise::cli
