#include "cli/listings.hpp"

#include "cli/terminal.hpp"
#include "runtime/engine/option_table.hpp"
#include "support/element.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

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
  return fmt::format("{} {}", styled(Style::Good, label),
                     withTechniques(details, rewrite.techniques));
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
    details = withTechniques(details, loop.techniques);
    if (loop.reason.empty())
      return fmt::format("{} {}", styled(Style::Good, "vectorized:"), details);
    return fmt::format("{} {}; {}", styled(Style::Caution, "partly vectorized:"), details,
                       refusalOf(loop));
  }
  std::string label = styled(Style::Caution, "scalar:");
  if (loop.code == "other-loop-chosen")
    label = styled(Style::Faint, "nested:");
  else if (isGone(loop))
    label = styled(Style::Faint, "no loop:");
  return fmt::format("{} {}", label, refusalOf(loop));
}

std::string describe(const Comparison &verdict) {
  const std::string values = countOf(verdict.size, "value");
  if (const auto &first = verdict.firstWrong) {
    std::string numbers =
        fmt::format("{}, and the scalar code gives {}", formatNumber(first->actual, first->kind),
                    formatNumber(first->expected, first->kind));
    const std::string subject = first->part.empty() ? "it" : "its " + first->part;
    if (first->allowed > 0)
      numbers += fmt::format("; rounding explains a difference of {:.1e}", first->allowed);
    return fmt::format("{} {}", styled(Style::Bad, "differs:"),
                       verdict.output.empty()
                           ? fmt::format("{} is {}", subject, numbers)
                           : fmt::format("{} of {}; the first, at [{}]{}, is {}", verdict.wrong,
                                         values, first->index, printable(first->part), numbers));
  }
  if (verdict.different)
    return fmt::format("{} {}, with a relative error of at most {:.1e}",
                       styled(Style::Good, "close:"), values, verdict.largestError);
  return fmt::format("{} {}", styled(Style::Good, "identical:"), values);
}

/// As a user would type it, but for the middle of a long list.
std::string formatElements(const Element &element, std::span<const std::size_t> shape,
                           const std::byte *bytes) {
  if (shape.empty() && !element.record)
    return formatNumber(loadNumber(element.kind, bytes), element.kind);
  std::vector<std::string> items;
  if (shape.empty()) {
    for (const Field &field : element.record->fields)
      items.push_back(printable(field.name) + "=" +
                      formatElements(field.element, field.shape, bytes + field.offset));
    return fmt::format("{{{}}}", fmt::join(items, ", "));
  }
  constexpr std::size_t head = 5;
  constexpr std::size_t tail = 2;
  const std::size_t stride = productOf(shape.subspan(1)) * element.size();
  for (std::size_t index = 0; index < shape.front(); ++index) {
    if (shape.front() > mostElementsShown && index == head) {
      items.emplace_back("...");
      index = shape.front() - tail;
    }
    items.push_back(formatElements(element, shape.subspan(1), bytes + index * stride));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

} // namespace

std::string formatElements(const Array &array) {
  return formatElements(array.element(), std::array{array.size()}, array.bytes().data());
}

std::string withTechniques(std::string text, std::span<const std::string> techniques) {
  for (const std::string &technique : techniques)
    text += ", " + technique;
  return text;
}

bool isGone(const LoopReport &loop) {
  return loop.code == "unrolled" || loop.code == "library-call" || loop.code == "removed";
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

void printBenchmark(const Benchmark &race) {
  constexpr std::size_t barWidth = 30;
  constexpr std::string_view layout = "{:<10}  {:>9}  {:>9}  {:>8}";
  const auto fastest = std::ranges::min(race.builds, {}, &Benchmark::Build::callTime).callTime;
  fmt::print("{}\n", styled(Style::Faint,
                            fmt::format(layout, "vectorizer", "compile", "per call", "speed-up")));
  for (const auto &[vectorizer, compileTime, time] : race.builds) {
    const auto length = std::clamp<long>(std::lround(barWidth * (fastest / time)), 1, barWidth);
    const std::string row =
        fmt::format(layout, vectorizer, formatTime(compileTime), formatTime(time),
                    fmt::format("{:.2f}x", race.builds.back().callTime / time));
    fmt::print("{}  {}\n", row,
               styled(vectorizer == "own" ? Style::Good : Style::Faint,
                      fmt::format("{:█<{}}", "", length)));
  }
  fmt::print("{} on {}: Lanewise's code is {:.2f} times as fast as LLVM's.\n",
             printable(race.function), printable(race.cpu),
             race.builds[1].callTime / race.builds[0].callTime);
}

jit::Settings settingsOf(const Options &options) {
  jit::Settings settings;
  applyOptions(options, settings);
  return settings;
}

void printComparisons(std::span<const Comparison> verdicts, const Report &report) {
  if (verdicts.empty())
    throw Error(ErrorCode::BadArguments,
                "the kernel has nothing to compare; make it return a value or write an array");
  std::size_t width = 0;
  for (const Comparison &verdict : verdicts)
    width = std::max(width, printable(verdict.name()).size());
  for (const Comparison &verdict : verdicts)
    fmt::print("{:{}}  {}\n", printable(verdict.name()), width, describe(verdict));
  if (std::ranges::none_of(verdicts, &Comparison::wrong))
    fmt::print("The vector code agrees with the scalar code ({}).\n", loopSummary(report));
}

void requireAgreement(std::span<const Comparison> verdicts) {
  if (std::ranges::none_of(verdicts, &Comparison::wrong))
    return;
  std::fflush(stdout);
  throw Error(ErrorCode::BadArguments,
              verdicts.front().isRelaxed
                  ? "the relaxed code is too far from the scalar code on these values; use "
                    "fp=strict for this kernel"
                  : "the vector code disagrees with the scalar code; look for undefined "
                    "behaviour or a false promise (restrict, omp simd) in the kernel, and if it "
                    "has none, please report it and use vectorizer=none");
}

} // namespace lanewise::cli
