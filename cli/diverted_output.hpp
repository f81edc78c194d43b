#pragma once

#include <cstdint>

namespace lanewise::cli {

/// Keeps what a kernel prints out of the program's answer while it lives.
class DivertedOutput {
public:
  enum class To : std::uint8_t { StandardError, Nowhere };

  explicit DivertedOutput(To target);
  DivertedOutput(const DivertedOutput &) = delete;
  DivertedOutput &operator=(const DivertedOutput &) = delete;
  ~DivertedOutput();

private:
  int original_;
};

} // namespace lanewise::cli
