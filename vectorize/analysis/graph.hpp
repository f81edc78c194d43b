// What must run before what, among the recipes directly in a loop's body. An inner loop is one
// node, with the inputs of everything in it.
#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

class DependenceGraph {
public:
  /// With an edge for each use of a value, those around the loop included.
  explicit DependenceGraph(const LoopPlan &plan);

  void addEdge(Recipe *from, Recipe *to) { predecessors_[to].push_back(from); }

  /// The strongly connected components, each after those that it depends on, and otherwise in the
  /// body's order, except that what `first` needs comes first. Members are in the body's order.
  std::vector<Recipes> components(llvm::ArrayRef<Recipe *> first = {}) const;

private:
  Recipes nodes_;
  llvm::DenseMap<const Recipe *, unsigned> positions_;
  llvm::DenseMap<const Recipe *, Recipes> predecessors_;
};

} // namespace lanewise::vectorize
