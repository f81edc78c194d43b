#include "runtime/values/overlap.hpp"

#include "support/number.hpp"

#include <algorithm>
#include <utility>

namespace lanewise {
namespace {

bool joins(const Placed &next, const Cluster &cluster) {
  const bool eitherIsEmpty = next.start == next.end() || cluster.start == cluster.end;
  return next.start < cluster.end || (next.start == cluster.end && eitherIsEmpty);
}

} // namespace

std::vector<Cluster> clustersOf(std::vector<Placed> arrays) {
  std::ranges::sort(arrays, {},
                    [](const Placed &each) { return std::pair(each.start, each.end()); });
  std::vector<Cluster> clusters;
  for (const Placed &next : arrays) {
    if (clusters.empty() || !joins(next, clusters.back()))
      clusters.push_back({next.start, next.start, {}});
    Cluster &cluster = clusters.back();
    cluster.end = std::max(cluster.end, next.end());
    cluster.members.push_back(next);
  }
  return clusters;
}

Array viewInto(const Array &block, std::size_t offset, const Array &model) {
  return Array(model.element(), writableBytes(block) + offset, model.size(),
               std::make_shared<Array>(block))
      .withShape(model.shape());
}

Array copyInto(const Array &block, std::size_t offset, const Array &model) {
  std::ranges::copy(model.bytes(), writableBytes(block) + offset);
  return viewInto(block, offset, model);
}

} // namespace lanewise
