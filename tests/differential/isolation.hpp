// Runs work in a child process, so that a crash or an endless loop fails only one test.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

namespace lanewise::differential {

/// The child's notes, in memory that it shares with its parent.
class Journal {
public:
  /// Says what is about to run. Each step has a limit on its CPU time.
  void begin(std::string_view step);
  /// Records a failure of the current step.
  void fail(std::string_view cause);

  [[nodiscard]] std::string failures() const { return failures_.data(); }

private:
  std::array<char, 4096> step_{};
  std::array<char, 65536> failures_{};
};

/// Returns each failure with its step, or nothing. An exception or a signal counts as a failure.
std::string runIsolated(const std::function<void(Journal &)> &work);

} // namespace lanewise::differential
