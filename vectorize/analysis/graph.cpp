#include "vectorize/analysis/graph.hpp"

using namespace llvm;

namespace lanewise::vectorize {

DependenceGraph::DependenceGraph(const LoopPlan &plan) {
  for (Recipe *recipe : recipesIn(plan.body)) {
    Recipe *node = plan.outermost(recipe);
    if (node == recipe) {
      positions_[node] = nodes_.size();
      nodes_.push_back(node);
    }
    for (Recipe *input : recipe->inputs())
      if (Recipe *source = plan.outermost(input); source && source != node)
        addEdge(source, node);
  }
}

// Tarjan's algorithm on the reversed edges, which finishes a component after all that it needs.
std::vector<Recipes> DependenceGraph::components(ArrayRef<Recipe *> first) const {
  constexpr unsigned finished = ~0U;
  std::vector<Recipes> found;
  std::vector<unsigned> lowest(nodes_.size());
  Recipes stack;
  unsigned visits = 0;
  const auto visit = [&](const auto &self, Recipe *node) -> unsigned {
    const unsigned position = positions_.at(node);
    if (lowest[position])
      return lowest[position];
    const unsigned number = lowest[position] = ++visits;
    const size_t depth = stack.size();
    stack.push_back(node);
    if (const auto sources = predecessors_.find(node); sources != predecessors_.end())
      for (Recipe *source : sources->second) {
        const unsigned reached = self(self, source);
        lowest[position] = std::min(lowest[position], reached);
      }
    if (lowest[position] == number) {
      Recipes &members = found.emplace_back(stack.begin() + depth, stack.end());
      stack.truncate(depth);
      for (const Recipe *member : members)
        lowest[positions_.at(member)] = finished;
      sort(members, [&](Recipe *a, Recipe *b) { return positions_.at(a) < positions_.at(b); });
    }
    return lowest[position];
  };
  for (Recipe *node : concat<Recipe *const>(first, nodes_))
    visit(visit, node);
  return found;
}

} // namespace lanewise::vectorize
