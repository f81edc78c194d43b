#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "runtime/json.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace lanewise::cli {
namespace {

std::string placeOf(const auto &entry) {
  if (entry.line == 0)
    return printable(entry.file + ":");
  return printable(fmt::format("{}:{}:{}:", entry.file, entry.line, entry.column));
}

std::string refusalOf(const auto &entry) {
  const std::string hint =
      entry.hint.empty()
          ? ""
          : fmt::format(". {} {}", styled(Style::Strong, "Hint:"), printable(entry.hint));
  return printable(entry.reason) + hint;
}

std::string ownerOf(const RewriteReport &rewrite) { return printable(rewrite.function); }

std::string verdictOf(const RewriteReport &rewrite) {
  const std::string label = rewrite.pass + ":";
  if (!rewrite.applied)
    return fmt::format("{} {} left alone: {}", styled(Style::Caution, label), rewrite.subject,
                       refusalOf(rewrite));
  std::string details = rewrite.subject;
  if (rewrite.pass == "slp")
    details += " in " + countOf(rewrite.width, "lane");
  for (const std::string &technique : rewrite.techniques)
    details += ", " + technique;
  return fmt::format("{} {}", styled(Style::Good, label), details);
}

std::string ownerOf(const LoopReport &loop) {
  return std::string(2 * loop.depth, ' ') +
         printable(loop.header.empty() ? loop.function : loop.function + " %" + loop.header);
}

std::string verdictOf(const LoopReport &loop) {
  if (loop.vectorized) {
    std::string details = countOf(loop.width, "lane");
    if (loop.interleave > 1)
      details += fmt::format(" x {} vectors", loop.interleave);
    for (const std::string &technique : loop.techniques)
      details += ", " + technique;
    return fmt::format("{} {}", styled(Style::Good, "vectorized:"), details);
  }
  std::string label = styled(Style::Caution, "scalar:");
  if (loop.code == "other-loop-chosen")
    label = styled(Style::Faint, "nested:");
  else if (loop.code == "unrolled" || loop.code == "library-call" || loop.code == "removed")
    label = styled(Style::Faint, "no loop:");
  return fmt::format("{} {}", label, refusalOf(loop));
}

void printVerdicts(const Report &report) {
  std::size_t placeWidth = 0;
  std::size_t ownerWidth = 0;
  const auto measure = [&](const auto &entry) {
    placeWidth = std::max(placeWidth, placeOf(entry).size());
    ownerWidth = std::max(ownerWidth, ownerOf(entry).size());
  };
  const auto printLine = [&](const auto &entry) {
    fmt::print("{:{}} {}  {}\n", placeOf(entry), placeWidth,
               styled(Style::Strong, fmt::format("{:{}}", ownerOf(entry), ownerWidth)),
               verdictOf(entry));
  };
  std::ranges::for_each(report.loops, measure);
  std::ranges::for_each(report.rewrites, measure);
  for (const LoopReport &loop : report.loops) {
    printLine(loop);
    if (loop.plan.empty())
      continue;
    fmt::print("\n");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(loop.plan).rtrim(), '\n'))
      fmt::print("    {}\n", printable(line));
    fmt::print("\n");
  }
  std::ranges::for_each(report.rewrites, printLine);
  const std::string summary = report.loops.empty()
                                  ? "The source has no loops."
                                  : fmt::format("{} for {}.", loopSummary(report), report.cpu);
  fmt::print("{}\n", styled(Style::Faint, summary));
}

void printGraphs(const Report &report) {
  if (std::ranges::all_of(report.loops, &std::string::empty, &LoopReport::planGraph))
    printTo(stderr, "lanewise: no loop has a plan; leave out --plan=dot to see why\n");
  for (const LoopReport &loop : report.loops)
    printTo(stdout, printable(loop.planGraph));
}

} // namespace

int explain(const Request &request) {
  Options options = request.options;
  if (!request.plan.empty())
    options.set("plans", "on");
  const Report report = Engine().emitFile(request.file, Format::Ir, options).report;
  printDiagnostics(report.diagnostics);
  if (request.json)
    fmt::print("{}\n", reportToJson(report));
  else if (request.plan == "dot")
    printGraphs(report);
  else
    printVerdicts(report);
  return exitSuccess;
}

} // namespace lanewise::cli
