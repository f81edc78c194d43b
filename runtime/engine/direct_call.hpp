// The commonest calls by name, with no allocation: what a language's binding tries first. It is
// exported for the Python package, which is built along with the library.
#pragma once

#include <lanewise/lanewise.hpp>

#include <array>
#include <optional>

namespace lanewise {

class LANEWISE_API DirectCall {
public:
  static constexpr std::size_t maxOperands = 20;

  struct Operand {
    enum class Form : std::uint8_t { Missing, Integer, Real, Array, ReadOnlyArray };

    Form form;
    std::int64_t integer;
    double real;
    /// The caller has checked that these are the parameter's elements, in C's order.
    void *data;
    const std::intptr_t *shape;
    int rank;
  };

  /// Throws as a call by name would, if the kernel can have none.
  DirectCall(const Module &module, std::string_view name);

  /// Takes an operand for each parameter, and gives the bytes of the result. Nothing has happened
  /// if there are none: the values are then unusual or wrong, and are for `Module::call` to judge.
  [[nodiscard]] std::optional<std::array<std::uint64_t, 2>>
  attempt(std::span<const Operand> operands) const;

private:
  struct Plan;

  std::shared_ptr<const Plan> plan_;
};

} // namespace lanewise
