// Floats of 16 bits, for which the host's compiler may have no type, and the client has no LLVM.
#pragma once

#include <lanewise/element.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lanewise {

/// A format of IEEE 754's sort: a sign, an exponent, and then this many bits of fraction.
struct ShortFloat {
  int fractionBits;

  [[nodiscard]] static constexpr ShortFloat of(Kind kind) {
    return {kind == Kind::Float16 ? 10 : 7};
  }

  [[nodiscard]] constexpr int bias() const { return (1 << (14 - fractionBits)) - 1; }
  [[nodiscard]] constexpr unsigned infinity() const {
    return 0x7fffU >> fractionBits << fractionBits;
  }

  [[nodiscard]] double decode(std::uint16_t bits) const {
    const unsigned magnitude = bits & 0x7fffU;
    const int exponent = std::max<int>(magnitude >> fractionBits, 1);
    double number =
        std::ldexp(magnitude - ((exponent - 1) << fractionBits), exponent - bias() - fractionBits);
    if (magnitude >= infinity())
      number = magnitude == infinity() ? HUGE_VAL : std::nan("");
    return bits >> 15 ? -number : number;
  }

  /// Rounds once, to nearest with ties to even.
  [[nodiscard]] std::uint16_t encode(long double number) const {
    unsigned magnitude = infinity();
    if (std::isnan(number)) {
      magnitude |= 1U << (fractionBits - 1);
    } else if (std::abs(number) < std::ldexp(2.0, bias())) {
      const int exponent = number == 0 ? 1 : std::max(std::ilogb(number) + bias(), 1);
      // The leading one, and a carry out of the fraction, add to the exponent.
      magnitude = ((exponent - 1) << fractionBits) +
                  std::llrint(std::ldexp(std::abs(number), fractionBits + bias() - exponent));
    }
    return magnitude | (std::signbit(number) ? 0x8000 : 0);
  }
};

} // namespace lanewise
