#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lanewise::jit {

/// The stated length of an array parameter: an integer expression of other parameters, in postfix.
/// It has no steps if the parameter states none, or one that uses more than integer arithmetic.
struct Extent {
  enum class Op : std::uint8_t {
    Constant,
    Parameter,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Less,
    LessOrEqual,
    Equal,
    /// Takes a condition and two values.
    Select,
  };

  struct Step {
    Op op;
    /// A constant's value, or a parameter's position.
    std::int64_t operand = 0;
  };

  std::vector<Step> steps;

  [[nodiscard]] bool known() const { return !steps.empty(); }
  [[nodiscard]] bool uses(std::size_t parameter) const;
  /// The value in exact arithmetic, given each parameter's value by position. There is none if a
  /// step that matters overflows or divides by zero, or needs a parameter that has no value.
  [[nodiscard]] std::optional<std::int64_t>
  evaluate(std::span<const std::optional<std::int64_t>> parameters) const;
};

} // namespace lanewise::jit
