#include "cli/crash.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/json.hpp"
#include "runtime/number.hpp"
#include "runtime/option_table.hpp"
#include "runtime/workbench/comparison.hpp"
#include "runtime/workbench/guarded_array.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lanewise::cli {
namespace {

struct Outcome {
  std::vector<Comparison> verdicts;
  std::string loops;
};

Outcome compareBuilds(const Request &request, double tolerance) {
  const DivertedOutput silence(DivertedOutput::To::Nowhere);
  Subject subject(request);
  const Module vector = subject.compile();
  const Module scalar = subject.compile({{"vectorizer", "none"}, {"fp", "strict"}});
  const Allocator allocate = guardedAllocator();
  const BoundCall scalarCall = subject.bind(scalar, allocate);
  const Signature &signature = scalarCall.signature();
  const BoundCall vectorCall(vector, signature.name,
                             copyArguments(scalarCall.arguments(), allocate));
  blameCrashesOn(Suspect::Kernel);
  const CallResult expected = scalarCall.invoke();
  blameCrashesOn(Suspect::VectorCode);
  const CallResult actual = vectorCall.invoke();
  if (signature.result.kind == Kind::Void && expected.outputs.empty())
    throw Error(ErrorCode::BadArguments,
                fmt::format("{} has nothing to compare; make it return a value or write an array",
                            signature.name));
  return {compareCalls(signature, expected, actual, tolerance), loopSummary(vector.report())};
}

std::string nameOf(const Comparison &verdict) {
  return verdict.output.empty() ? "result" : verdict.output;
}

std::string describe(const Comparison &verdict) {
  const std::string values = countOf(verdict.size, "value");
  if (const auto &first = verdict.firstWrong) {
    const std::string numbers =
        fmt::format("{}, and the scalar code gives {}", formatNumber(first->actual, verdict.kind),
                    formatNumber(first->expected, verdict.kind));
    return fmt::format("{} {}", styled(Style::Bad, "differs:"),
                       verdict.output.empty()
                           ? "it is " + numbers
                           : fmt::format("{} of {}; the first, at [{}], is {}", verdict.wrong,
                                         values, first->index, numbers));
  }
  if (verdict.different)
    return fmt::format("{} {}, with a relative error of at most {:.1e}",
                       styled(Style::Good, "close:"), values, verdict.largestError);
  return fmt::format("{} {}", styled(Style::Good, "identical:"), values);
}

std::string toJson(const Comparison &verdict) {
  const auto &first = verdict.firstWrong;
  return fmt::format(
      R"({{"name":{},"size":{},"different":{},"wrong":{},"largest_error":{},"first_wrong":{}}})",
      textToJson(nameOf(verdict)), verdict.size, verdict.different, verdict.wrong,
      numberToJson(verdict.largestError),
      first ? fmt::format(R"({{"index":{},"scalar":{},"vector":{}}})", first->index,
                          numberToJson(first->expected), numberToJson(first->actual))
            : "null");
}

} // namespace

int check(const Request &request) {
  jit::Settings settings;
  applyOptions(request.options, settings);
  const bool relaxed = settings.pipeline.relaxed;
  const auto [verdicts, loops] = compareBuilds(request, relaxed ? relaxedTolerance : 0);
  const bool agree = std::ranges::none_of(verdicts, &Comparison::wrong);

  std::vector<std::string> lines;
  lines.reserve(verdicts.size());
  std::size_t width = 0;
  for (const Comparison &verdict : verdicts)
    width = std::max(width, printable(nameOf(verdict)).size());
  for (const Comparison &verdict : verdicts)
    lines.push_back(request.json ? toJson(verdict)
                                 : fmt::format("{:{}}  {}\n", printable(nameOf(verdict)), width,
                                               describe(verdict)));
  if (request.json)
    fmt::print("{{\"agree\":{},\"values\":[{}]}}\n", agree, fmt::join(lines, ","));
  else
    fmt::print("{}", fmt::join(lines, ""));

  if (agree) {
    if (!request.json)
      fmt::print("The vector code agrees with the scalar code ({}).\n", loops);
    return exitSuccess;
  }
  std::fflush(stdout);
  printError(relaxed ? "the relaxed code is too far from the scalar code on these values; use "
                       "--fp=strict for this kernel"
                     : "the vector code disagrees with the scalar code; look for undefined "
                       "behaviour or a false promise (restrict, omp simd) in the kernel, and if it "
                       "has none, please report it and use --vectorizer=none");
  return exitFault;
}

} // namespace lanewise::cli
