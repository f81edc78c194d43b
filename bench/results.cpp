#include "bench/results.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::bench {

std::string_view nameOf(Contender contender) {
  switch (contender) {
  case Contender::Scalar:
    return "scalar";
  case Contender::Clang:
    return "Clang";
  case Contender::Gcc:
    return "GCC";
  case Contender::Intrinsics:
    return "intrinsics";
  case Contender::Lanewise:
    return "Lanewise";
  }
  return {};
}

double Result::speedOverScalar(Contender contender) const {
  return nanoseconds.at(Contender::Scalar) / nanoseconds.at(contender);
}

double Result::speedOverBestPeer() const {
  return speedOverScalar(Contender::Lanewise) /
         std::max({1.0, speedOverScalar(Contender::Clang), speedOverScalar(Contender::Gcc)});
}

std::vector<Group> groupsOf(std::span<const Result> results) {
  std::vector<Group> groups;
  for (const Result &result : results) {
    const auto group = std::ranges::find(groups, result.group, &Group::name);
    if (group == groups.end())
      groups.push_back({result.group, {result}});
    else
      group->results.push_back(result);
  }
  return groups;
}

double geometricMean(std::span<const Result> results,
                     const std::function<double(const Result &)> &figure) {
  double logarithms = 0;
  for (const Result &result : results)
    logarithms += std::log(figure(result));
  return std::exp(logarithms / results.size());
}

double meanSpeedOverScalar(std::span<const Result> results, Contender contender) {
  return geometricMean(results,
                       [&](const Result &result) { return result.speedOverScalar(contender); });
}

} // namespace lanewise::bench
