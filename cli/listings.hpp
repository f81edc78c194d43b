// What the commands and the REPL both show: arrays, verdicts, timings and comparisons.
#pragma once

#include "jit/settings.hpp"
#include "runtime/trial/comparison.hpp"

#include <lanewise/benchmark.hpp>
#include <lanewise/options.hpp>
#include <lanewise/report.hpp>

namespace lanewise::cli {

/// A longer array shows only its two ends.
constexpr std::size_t mostElementsShown = 32;

std::string formatElements(const Array &array);

/// `text`, and each technique after a comma.
std::string withTechniques(std::string text, std::span<const std::string> techniques);
/// Whether the compiled code has no such loop any more.
bool isGone(const LoopReport &loop);

void printVerdicts(const Report &report);
void printBenchmark(const Benchmark &race);

jit::Settings settingsOf(const Options &options);
/// Throws if there are none.
void printComparisons(std::span<const Comparison> verdicts, const Report &report);
/// Throws, with advice, if a value is wrong.
void requireAgreement(std::span<const Comparison> verdicts);

} // namespace lanewise::cli
