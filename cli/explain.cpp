#include "cli/commands.hpp"
#include "cli/explanation_page.hpp"
#include "cli/listings.hpp"
#include "cli/remote.hpp"
#include "cli/terminal.hpp"
#include "runtime/engine/json_forms.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lanewise::cli {
namespace {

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
  if (!request.html.empty()) {
    writeExplanation(request);
    return exitSuccess;
  }
  const Report report = reportOn(request, options);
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
