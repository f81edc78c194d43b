#include "cli/crash.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/json.hpp"
#include "runtime/number.hpp"
#include "runtime/workbench/guarded_array.hpp"
#include "runtime/workbench/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace lanewise::cli {
namespace {

/// A longer array shows only its two ends.
constexpr std::size_t mostElementsShown = 32;
constexpr std::size_t mostCharactersShown = 1000;

/// The content of a `char` array, if it is a line of ASCII followed by nothing but zeros.
std::optional<std::string_view> asText(const Parameter &parameter, const Array &array) {
  std::string_view text(reinterpret_cast<const char *>(array.bytes().data()), array.bytes().size());
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  if (!parameter.type.spelling.starts_with("char") || text.empty() ||
      text.size() > mostCharactersShown ||
      !std::ranges::all_of(text, [](char each) { return each >= ' ' && each <= '~'; }))
    return std::nullopt;
  return text;
}

std::string formatArray(const Parameter &parameter, const Array &array) {
  if (const auto text = asText(parameter, array))
    return textToJson(*text);
  constexpr std::size_t head = 5;
  constexpr std::size_t tail = 2;
  const bool abbreviated = array.size() > mostElementsShown;
  std::vector<std::string> items;
  for (std::size_t index = 0; index < array.size(); ++index) {
    if (abbreviated && index == head) {
      items.emplace_back("...");
      index = array.size() - tail;
    }
    items.push_back(formatNumber(elementAt(array, index), array.kind()));
  }
  const std::string size = fmt::format("  ({} of {})", array.size(), nameOf(array.kind()));
  return fmt::format("[{}]{}", fmt::join(items, ", "),
                     abbreviated ? styled(Style::Faint, size) : "");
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

/// Runs before the kernel, so that a slip does not cost a long run.
void checkSaves(const Request &request, const Signature &signature) {
  for (const auto &[name, path] : request.saves) {
    const Type &type = findParameter(signature, name).type;
    if (!type.indirection || type.readOnly)
      throw Error(ErrorCode::BadArguments,
                  fmt::format("cannot save '{}', which is an input; name an array that is not "
                              "const in {}",
                              name, signature.spelling));
    if (std::error_code absent;
        path.empty() || path == "-" || std::filesystem::equivalent(request.file, path, absent))
      throw Error(ErrorCode::BadArguments,
                  fmt::format("cannot save '{0}' as '{1}'; name a file other than the source, as "
                              "in --save {0}={0}.npy",
                              name, path));
  }
}

} // namespace

int run(const Request &request) {
  // The module's constructors and destructors can print too, so it lives inside the diversion.
  std::optional<DivertedOutput> diversion;
  if (request.json)
    diversion.emplace(DivertedOutput::To::StandardError);
  Signature signature;
  Report report;
  CallResult call;
  {
    Subject subject(request);
    const Module module = subject.compile();
    const BoundCall bound = subject.bind(module, guardedAllocator());
    signature = bound.signature();
    report = module.report();
    checkSaves(request, signature);
    blameCrashesOn(Suspect::Kernel);
    call = bound.invoke();
  }
  diversion.reset();

  if (request.json)
    fmt::print("{}\n", callToJson(call, report.timings));
  else
    printCall(signature, call);
  for (const auto &[name, path] : request.saves)
    saveNpy(path, call.outputs.at(name));
  if (!request.json && isTerminal(stdout))
    fmt::print("{}\n",
               styled(Style::Faint, fmt::format("Compiled in {}, with {}; ran in {}.",
                                                formatTime(report.timings.total),
                                                loopSummary(report), formatTime(call.time))));
  return exitSuccess;
}

} // namespace lanewise::cli
