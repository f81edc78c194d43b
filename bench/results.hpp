#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::bench {

enum class Contender : std::uint8_t { Scalar, Clang, Gcc, Intrinsics, Lanewise };

std::string_view nameOf(Contender contender);

/// The times of one kernel at one size.
struct Result {
  /// The kernel's folder, and the size if the user chose it.
  std::string group;
  std::string kernel;
  std::map<Contender, double> nanoseconds;

  [[nodiscard]] double speedOverScalar(Contender contender) const;
  /// Lanewise's speed over the fastest of Clang, GCC and scalar code.
  [[nodiscard]] double speedOverBestPeer() const;
};

struct Group {
  std::string name;
  std::vector<Result> results;
};

/// In order of first appearance.
std::vector<Group> groupsOf(std::span<const Result> results);

double geometricMean(std::span<const Result> results,
                     const std::function<double(const Result &)> &figure);
double meanSpeedOverScalar(std::span<const Result> results, Contender contender);

} // namespace lanewise::bench
