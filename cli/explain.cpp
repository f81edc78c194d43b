#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "runtime/json.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace lanewise::cli {
namespace {

std::string placeOf(const LoopReport &loop) {
  if (loop.line == 0)
    return printable(loop.file + ":");
  return printable(fmt::format("{}:{}:{}:", loop.file, loop.line, loop.column));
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
  const std::string hint =
      loop.hint.empty()
          ? ""
          : fmt::format(". {} {}", styled(Style::Strong, "Hint:"), printable(loop.hint));
  return fmt::format("{} {}{}", label, printable(loop.reason), hint);
}

void printLoops(const Report &report) {
  std::size_t placeWidth = 0;
  std::size_t ownerWidth = 0;
  for (const LoopReport &loop : report.loops) {
    placeWidth = std::max(placeWidth, placeOf(loop).size());
    ownerWidth = std::max(ownerWidth, ownerOf(loop).size());
  }
  for (const LoopReport &loop : report.loops) {
    fmt::print("{:{}} {}  {}\n", placeOf(loop), placeWidth,
               styled(Style::Strong, fmt::format("{:{}}", ownerOf(loop), ownerWidth)),
               verdictOf(loop));
    if (loop.plan.empty())
      continue;
    fmt::print("\n");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(loop.plan).rtrim(), '\n'))
      fmt::print("    {}\n", printable(line));
    fmt::print("\n");
  }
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
    printLoops(report);
  return exitSuccess;
}

} // namespace lanewise::cli
