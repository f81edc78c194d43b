#include "tests/differential/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lanewise::differential {
namespace {

/// A CPU and a width at which every technique has a lowering.
constexpr const char *fullCpu = "znver4";
constexpr const char *forcedWidth = "16";

std::string describe(const LoopReport &loop) {
  if (!loop.vectorized)
    return fmt::format("\n  line {}: {}: {} [{}]", loop.line, loop.code, loop.reason,
                       fmt::join(loop.techniques, ", "));
  return fmt::format("\n  line {}: width {}: {}", loop.line, loop.width,
                     fmt::join(loop.techniques, ", "));
}

bool namesSerialWork(const std::vector<std::string> &techniques) {
  return std::ranges::any_of(techniques, [](const std::string &name) {
    return name == "serial cycle" || name == "colliding update";
  });
}

/// A loop whose results are all serial counts only where the file says that it has such work.
bool hasVectorCode(const LoopReport &loop, bool mayBeSerial) {
  return loop.vectorized || (mayBeSerial && loop.width > 1 && namesSerialWork(loop.techniques));
}

/// Packed code counts only where no loop is vectorized.
rig::Choice choiceIn(const Report &report) {
  rig::Choice choice{report.cpu, "scalar", {}};
  const auto adopt = [&](const char *verdict, const std::vector<std::string> &techniques) {
    choice.verdict = verdict;
    choice.techniques.insert(choice.techniques.end(), techniques.begin(), techniques.end());
  };
  for (const LoopReport &loop : report.loops)
    if (loop.vectorized)
      adopt("vectorized", loop.techniques);
  for (const RewriteReport &rewrite : report.rewrites)
    if (rewrite.applied && rewrite.pass == "slp" && choice.verdict != "vectorized")
      adopt("packed", rewrite.techniques);
  for (const LoopReport &loop : report.loops)
    if (choice.verdict == "scalar")
      adopt("scalar", loop.techniques);
  for (const RewriteReport &rewrite : report.rewrites)
    if (rewrite.applied && (rewrite.pass == "bytes" || rewrite.pass == "clamps"))
      choice.techniques.insert(choice.techniques.end(), rewrite.techniques.begin(),
                               rewrite.techniques.end());
  return choice;
}

bool hasAll(const std::vector<std::string> &names, const std::vector<std::string> &wanted) {
  return std::ranges::all_of(wanted,
                             [&](const auto &name) { return std::ranges::count(names, name) > 0; });
}

} // namespace

void checkExpectations(const Engine &engine, const rig::KernelFile &file, Journal &journal) {
  const auto reportUnder = [&](Options options) {
    options.set("fp", file.fp);
    std::string command = "rerun: lanewise explain " + file.path.string();
    for (const auto &[name, value] : options.settings())
      command += fmt::format(" --{}={}", name, value);
    journal.begin(command);
    return engine.emitFile(file.path, Format::Ir, options).report;
  };
  if (file.choices.empty() &&
      file.path.parent_path().parent_path().parent_path().filename() == "bench")
    journal.fail("a benchmark must have a 'gets' line");
  for (const rig::Choice &wanted : file.choices)
    if (const rig::Choice made = choiceIn(reportUnder({{"cpu", wanted.cpu}}));
        made.verdict != wanted.verdict || !hasAll(made.techniques, wanted.techniques))
      journal.fail(fmt::format("it is {} with [{}], and not {} with [{}]", made.verdict,
                               fmt::join(made.techniques, ", "), wanted.verdict,
                               fmt::join(wanted.techniques, ", ")));

  const auto requireLoop = [&](const std::string &wanted, const Options &options, auto satisfies) {
    const Report report = reportUnder(options);
    if (std::ranges::any_of(report.loops, satisfies))
      return;
    std::string verdicts;
    for (const LoopReport &loop : report.loops)
      verdicts += describe(loop);
    journal.fail(fmt::format("no loop is {}{}", wanted, verdicts));
  };

  const Options forced{{"cpu", fullCpu}, {"width", forcedWidth}};
  for (const std::vector<std::string> &techniques : file.expected)
    requireLoop(fmt::format("vectorized with [{}]", fmt::join(techniques, ", ")), forced,
                [&](const LoopReport &loop) {
                  return hasVectorCode(loop, namesSerialWork(techniques)) &&
                         hasAll(loop.techniques, techniques);
                });
  for (const std::string &cpu : file.chosenFor)
    requireLoop("vectorized by the cost model's choice", {{"cpu", cpu}},
                [&](const LoopReport &loop) {
                  return hasVectorCode(loop, std::ranges::any_of(file.expected, namesSerialWork));
                });
  const auto requireRefusal = [&](const std::string &code, const Options &options) {
    requireLoop("refused as " + code, options, [&](const LoopReport &loop) {
      return !hasVectorCode(loop, true) && loop.code == code;
    });
  };
  for (const std::string &code : file.refusals)
    requireRefusal(code, forced);
  for (const std::string &code : file.declines)
    requireRefusal(code, {{"cpu", fullCpu}});
}

} // namespace lanewise::differential
