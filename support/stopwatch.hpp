#pragma once

#include <chrono>

namespace lanewise {

/// Wall time since construction.
class Stopwatch {
public:
  [[nodiscard]] std::chrono::nanoseconds elapsed() const { return Clock::now() - start_; }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

} // namespace lanewise
