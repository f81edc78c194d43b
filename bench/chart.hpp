#pragma once

#include "bench/results.hpp"

namespace lanewise::bench {

/// What the chart says about where its figures come from.
struct Provenance {
  std::string cpu;
  std::string clangVersion;
  std::string gccVersion;
};

/// An SVG bar chart of each group's mean speed over scalar code, for light and dark pages.
std::string drawChart(std::span<const Result> results, const Provenance &provenance);

} // namespace lanewise::bench
