#include "cli/crash.hpp"
#include "cli/diverted_output.hpp"
#include "cli/listings.hpp"
#include "cli/remote.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/data/data_file.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "support/element.hpp"
#include "support/json.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

namespace lanewise::cli {
namespace {

constexpr std::size_t mostCharactersShown = 1000;

/// The content of a `char` array, if it is a line of ASCII followed by nothing but zeros.
std::optional<std::string_view> asText(const Parameter &parameter, const Array &array) {
  std::string_view text(reinterpret_cast<const char *>(array.bytes().data()), array.bytes().size());
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  if (!parameter.type.spelling.starts_with("char") || array.element().size() != 1 || text.empty() ||
      text.size() > mostCharactersShown ||
      !std::ranges::all_of(text, [](char each) { return each >= ' ' && each <= '~'; }))
    return std::nullopt;
  return text;
}

std::string formatArray(const Parameter &parameter, const Array &array) {
  if (const auto text = asText(parameter, array))
    return writeJson(*text);
  const std::string size =
      fmt::format("  ({} of {})", array.size(), printable(nameOf(array.element())));
  return formatElements(array) +
         (array.size() > mostElementsShown ? styled(Style::Faint, size) : "");
}
void printCall(const Signature &signature, const CallResult &call) {
  if (signature.result.kind != Kind::Void)
    fmt::print("{} = {}\n", styled(Style::Strong, "result"),
               formatNumber(call.result, signature.result.kind));
  for (const Parameter &parameter : signature.parameters)
    if (const auto output = call.outputs.find(parameter.name); output != call.outputs.end())
      fmt::print("{} = {}\n", styled(Style::Strong, printable(parameter.name)),
                 formatArray(parameter, output->second));
}

/// These two run before the kernel, so that a slip does not cost a long run.
void checkSavedPaths(const Request &request) {
  std::set<std::filesystem::path> taken;
  for (const auto &[name, path] : request.saves) {
    std::error_code absent;
    if (path.empty() || path == "-" || std::filesystem::equivalent(request.file, path, absent))
      rejectArguments("cannot save '{0}' as '{1}'; name a file other than the source, as "
                      "in --save {0}={0}.npy",
                      name, path);
    if (!taken.insert(std::filesystem::absolute(path, absent).lexically_normal()).second)
      rejectArguments("two arrays would be saved as '{}'; give each a file of its own", path);
    std::ignore = formatToSave(path);
  }
}

void checkSavedNames(const Request &request, const Signature &signature) {
  for (const auto &[name, path] : request.saves) {
    const Parameter &parameter = findParameter(signature, name);
    if (parameter.type.kind != Kind::Void)
      checkSavable(path, parameter.type.element());
    if (!isOutput(parameter))
      rejectArguments("cannot save '{}', which is an input; name an array that is not "
                      "const in {}",
                      name, signature.spelling);
  }
}

struct Outcome {
  Signature signature;
  Report report;
  CallResult call;
  /// That of a sound among the inputs, or 0.
  unsigned sampleRate;
};

Outcome runHere(const Request &request) {
  // The module's constructors and destructors can print too, so it lives inside the diversion.
  std::optional<DivertedOutput> diversion;
  if (request.json)
    diversion.emplace(DivertedOutput::To::StandardError);
  Subject subject(request);
  const Module module = subject.compileOrTune();
  const BoundCall bound = subject.bind(module, guardedAllocator());
  checkSavedNames(request, bound.signature());
  blameCrashesOn(Suspect::Kernel);
  return {bound.signature(), module.report(), bound.invoke(), subject.sampleRate()};
}

Outcome runRemotely(const Request &request) {
  const RemoteModule module = compileRemotely(request, request.options);
  printDiagnostics(module.report().diagnostics);
  const Signature &signature = module.signature(request.function);
  ValueContext context;
  const Arguments arguments = parseValues(request.values, signature, Array::zeros, context);
  checkSavedNames(request, signature);
  CallResult call = module.call(request.function, arguments);
  printTo(request.json ? stderr : stdout, printable(std::exchange(call.printed, {})));
  return {signature, module.report(), std::move(call), context.sampleRate};
}

} // namespace

int run(const Request &request) {
  checkSavedPaths(request);
  const auto [signature, report, call, inputRate] =
      request.remote.empty() || request.local ? runHere(request) : runRemotely(request);
  if (request.json)
    fmt::print("{}\n", callToJson(call, report.timings));
  else
    printCall(signature, call);
  const unsigned rate = request.sampleRate ? request.sampleRate : inputRate;
  for (const auto &[name, path] : request.saves)
    saveArray(path, call.outputs.at(name), rate);
  if (!request.json && isTerminal(stdout))
    fmt::print("{}\n",
               styled(Style::Faint,
                      fmt::format("{} in {}, with {}; ran in {}.",
                                  report.timings.cached ? "Loaded from the cache" : "Compiled",
                                  formatTime(report.timings.total), loopSummary(report),
                                  formatTime(call.time))));
  return exitSuccess;
}

} // namespace lanewise::cli
