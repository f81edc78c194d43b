#include "bench/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace lanewise::bench {
namespace {

constexpr std::array columns{Contender::Clang, Contender::Gcc, Contender::Intrinsics,
                             Contender::Lanewise};

bool allHave(std::span<const Result> results, Contender contender) {
  return std::ranges::all_of(
      results, [&](const Result &result) { return result.nanoseconds.contains(contender); });
}

void printHeading(std::string_view first, std::string_view second) {
  fmt::print("{:40}{:>11}", first, second);
  for (const Contender contender : columns)
    fmt::print("{:>11}", nameOf(contender));
  fmt::print("{:>16}\n", "over best peer");
}

void printMeans(std::string_view label, std::string_view second, std::span<const Result> results) {
  fmt::print("{:40}{:>11}", label, second);
  for (const Contender contender : columns) {
    if (allHave(results, contender))
      fmt::print("{:11.2f}", meanSpeedOverScalar(results, contender));
    else
      fmt::print("{:>11}", "-");
  }
  fmt::print("{:16.2f}\n", geometricMean(results, &Result::speedOverBestPeer));
  std::fflush(stdout);
}

std::string labelOf(const Result &result) { return result.group + "/" + result.kernel; }

} // namespace

void printHeading() { printHeading("speed over scalar code", "scalar ns"); }

void printRow(const Result &result) {
  printMeans(labelOf(result), fmt::format("{:.1f}", result.nanoseconds.at(Contender::Scalar)),
             {&result, 1});
}

void printSummary(std::span<const Result> results) {
  fmt::print("\n");
  printHeading("geometric means", "kernels");
  for (const Group &group : groupsOf(results))
    printMeans(group.name, std::to_string(group.results.size()), group.results);
  printMeans("all", std::to_string(results.size()), results);

  const Result worst = std::ranges::min(results, {}, &Result::speedOverBestPeer);
  fmt::print("\nLowest speed over the best peer: {:.2f}, on {}\n", worst.speedOverBestPeer(),
             labelOf(worst));
  std::vector<Result> twins(results.begin(), results.end());
  std::erase_if(twins,
                [](const Result &result) { return !allHave({&result, 1}, Contender::Intrinsics); });
  if (!twins.empty())
    fmt::print("Mean speed over intrinsics: {:.2f}, on {} kernels\n",
               meanSpeedOverScalar(twins, Contender::Lanewise) /
                   meanSpeedOverScalar(twins, Contender::Intrinsics),
               twins.size());
}

} // namespace lanewise::bench
