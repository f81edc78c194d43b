#pragma once

#include "vectorize/plan/plan.hpp"

#include <string>

namespace lanewise::vectorize {

/// One line for each recipe, with regions indented and values numbered in order.
std::string printPlan(const Plan &plan);

/// A Graphviz digraph with a node for each recipe, an edge for each use, and a box for each region.
std::string printPlanGraph(const Plan &plan, llvm::StringRef title);

} // namespace lanewise::vectorize
