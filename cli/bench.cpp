#include "cli/crash.hpp"
#include "cli/diverted_output.hpp"
#include "cli/listings.hpp"
#include "cli/remote.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "runtime/trial/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lanewise::cli {
namespace {

Benchmark raceHere(const Request &request) {
  const DivertedOutput silence(DivertedOutput::To::Nowhere);
  Subject subject(request);
  // The first compile of a process also pays for loading LLVM, which would count against `own`.
  const BoundCall first = subject.bind(subject.compile({{"vectorizer", "llvm"}, {"cache", "off"}}),
                                       guardedAllocator(/*alignment=*/64));
  // And the second would pay for precompiling the source's headers.
  std::ignore = subject.compile({{"effort", "quick"}, {"cache", "off"}});
  Benchmark race;
  race.function = first.signature().name;
  std::vector<BoundCall> calls;
  for (const std::string_view vectorizer : benchmarkedVectorizers) {
    const Module module = vectorizer == "own" && request.tuningBudget.count()
                              ? subject.compileOrTune()
                              : subject.compile({{"vectorizer", vectorizer}, {"cache", "off"}});
    race.cpu = module.report().cpu;
    race.builds.push_back({std::string(vectorizer), module.report().timings.total, {}});
    calls.emplace_back(module, race.function, first.arguments());
  }
  blameCrashesOn(Suspect::Kernel);
  const std::vector<CallTime> times = measureCalls(calls);
  for (std::size_t index = 0; index < times.size(); ++index)
    race.builds[index].callTime = times[index];
  return race;
}

Benchmark raceRemotely(const Request &request) {
  const RemoteModule module = compileRemotely(request, request.options);
  printDiagnostics(module.report().diagnostics);
  const Signature &signature = module.signature(request.function);
  ValueContext context;
  return module.bench(request.function,
                      parseValues(request.values, signature, Array::zeros, context));
}

} // namespace

int bench(const Request &request) {
  const Benchmark race = request.remote.empty() ? raceHere(request) : raceRemotely(request);
  if (request.json)
    fmt::print("{}\n", benchmarkToJson(race));
  else
    printBenchmark(race);
  return exitSuccess;
}

} // namespace lanewise::cli
