// The results as text, on standard output.
#pragma once

#include "bench/results.hpp"

namespace lanewise::bench {

void printHeading();
void printRow(const Result &result);
/// Geometric means by group and over all of `results`, which must not be empty.
void printSummary(std::span<const Result> results);

} // namespace lanewise::bench
