#pragma once

#include <lanewise/error.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string_view>

namespace lanewise {

/// Whether `action` throws an `Error` with this code, whose message has each of `parts` and, after
/// a semicolon, says what to do next.
inline testing::AssertionResult failsWith(ErrorCode code,
                                          std::initializer_list<std::string_view> parts,
                                          const std::function<void()> &action) {
  try {
    action();
  } catch (const Error &error) {
    const std::string_view message = error.what();
    bool fits = error.code() == code && message.find("; ") != std::string_view::npos;
    for (const std::string_view part : parts)
      fits = fits && message.find(part) != std::string_view::npos;
    return testing::AssertionResult(fits) << nameOf(error.code()) << ": " << message;
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

} // namespace lanewise
