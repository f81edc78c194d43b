#include "cli/crash.hpp"
#include "cli/subject.hpp"
#include "cli/terminal.hpp"
#include "runtime/json.hpp"
#include "runtime/workbench/guarded_array.hpp"
#include "runtime/workbench/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lanewise::cli {
namespace {

struct Entrant {
  std::string_view vectorizer;
  Report report;
  CallTime time{};
};

struct Race {
  std::string kernel;
  std::array<Entrant, 3> entrants{{{"own", {}}, {"llvm", {}}, {"none", {}}}};

  [[nodiscard]] double speedup(const Entrant &entrant) const {
    return entrants.back().time / entrant.time;
  }
};

Race runRace(const Request &request) {
  const DivertedOutput silence(DivertedOutput::To::Nowhere);
  Subject subject(request);
  // The first compile of a process also pays for loading LLVM, which would count against `own`.
  const BoundCall first =
      subject.bind(subject.compile({{"vectorizer", "llvm"}}), guardedAllocator(/*alignment=*/64));
  Race race;
  race.kernel = first.signature().name;
  std::vector<BoundCall> calls;
  for (Entrant &entrant : race.entrants) {
    const Module module = subject.compile({{"vectorizer", entrant.vectorizer}});
    entrant.report = module.report();
    calls.emplace_back(module, race.kernel, first.arguments());
  }
  blameCrashesOn(Suspect::Kernel);
  const std::vector<CallTime> times = measureCalls(subject.engine(), calls);
  for (std::size_t index = 0; index < times.size(); ++index)
    race.entrants.at(index).time = times[index];
  return race;
}

void printTable(const Race &race) {
  constexpr std::size_t barWidth = 30;
  constexpr std::string_view layout = "{:<10}  {:>9}  {:>9}  {:>8}";
  const CallTime fastest = std::ranges::min(race.entrants, {}, &Entrant::time).time;
  fmt::print("{}\n", styled(Style::Faint,
                            fmt::format(layout, "vectorizer", "compile", "per call", "speed-up")));
  for (const Entrant &entrant : race.entrants) {
    const auto length = std::max<long>(1, std::lround(barWidth * (fastest / entrant.time)));
    const std::string row =
        fmt::format(layout, entrant.vectorizer, formatTime(entrant.report.timings.total),
                    formatTime(entrant.time), fmt::format("{:.2f}x", race.speedup(entrant)));
    fmt::print("{}  {}\n", row,
               styled(entrant.vectorizer == "own" ? Style::Good : Style::Faint,
                      fmt::format("{:█<{}}", "", length)));
  }
  const auto &[own, llvm, none] = race.entrants;
  fmt::print("{} on {}: Lanewise's code is {:.2f} times as fast as LLVM's.\n",
             printable(race.kernel), own.report.cpu, llvm.time / own.time);
}

void printJson(const Race &race) {
  std::vector<std::string> rows;
  rows.reserve(race.entrants.size());
  for (const Entrant &entrant : race.entrants)
    rows.push_back(fmt::format(
        R"("{}":{{"call_ns":{},"speedup":{},"compile_ms":{}}})", entrant.vectorizer,
        numberToJson(entrant.time.count()), numberToJson(race.speedup(entrant)),
        std::chrono::duration<double, std::milli>(entrant.report.timings.total).count()));
  fmt::print("{{\"function\":{},\"cpu\":{},\"vectorizers\":{{{}}}}}\n", textToJson(race.kernel),
             textToJson(race.entrants.front().report.cpu), fmt::join(rows, ","));
}

} // namespace

int bench(const Request &request) {
  const Race race = runRace(request);
  if (request.json)
    printJson(race);
  else
    printTable(race);
  return exitSuccess;
}

} // namespace lanewise::cli
