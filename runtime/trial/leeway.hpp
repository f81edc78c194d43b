// Tells the differences that fp=relaxed may make from those that it may not.
#pragma once

#include <lanewise/value.hpp>

#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise {

namespace jit {
struct Settings;
} // namespace jit

struct Output {
  /// Empty for the result.
  std::string name;
  Array values;
};

/// The result, if there is one, and then each array that the call may have written.
std::vector<Output> outputsOf(const Signature &signature, const CallResult &call);

/// Zero for what is not a finite number.
double magnitudeOf(const Value &value);

/// A finite float that differs from the scalar code's.
struct Deviation {
  /// A position among the outputs, and the bytes from the start of that output.
  std::size_t output;
  std::size_t offset;
  Kind kind;
  double expected;
  double actual;
  /// Of `expected`, or of the complex number that it is a part of.
  double magnitude;
  /// The difference that rounding is known to explain.
  double allowed = 0;
};

class Leeway {
public:
  /// Calls the scalar code, which may write to the arguments. Throws `Error` if the call fails.
  using Rerun = std::function<CallResult(const Arguments &)>;

  /// `settings` and `code`, in any format, are those of the relaxed build. `arguments` are the
  /// call's, and must stay as they were before it.
  Leeway(const jit::Settings &settings, std::string_view code, Arguments arguments, Rerun rerun);

  /// Those of `deviations` that are too large. The same values always get the same answer.
  [[nodiscard]] std::vector<Deviation> unexplained(const Signature &signature,
                                                   std::span<const Output> expected,
                                                   std::vector<Deviation> deviations) const;

private:
  class Inquiry;

  Arguments arguments_;
  Rerun rerun_;
  /// The parameters that the code is compiled for one value of.
  std::set<std::string, std::less<>> constants_;
  bool callsVectorMath_;
};

} // namespace lanewise
