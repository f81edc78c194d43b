// Sizes and times, as messages state them.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>

namespace lanewise {

/// In the largest unit that is exact, such as "256 MiB".
inline std::string formatBytes(std::size_t bytes) {
  for (const auto &[shift, unit] : {std::pair(30, "GiB"), {20, "MiB"}, {10, "KiB"}})
    if (bytes != 0 && bytes % (std::size_t{1} << shift) == 0)
      return fmt::format("{} {}", bytes >> shift, unit);
  return fmt::format("{} bytes", bytes);
}

inline double milliseconds(std::chrono::duration<double, std::milli> time) { return time.count(); }

inline std::string formatSeconds(std::chrono::duration<double> time) {
  return fmt::format("{} s", time.count());
}

} // namespace lanewise
