#include "runtime/data/random_elements.hpp"

#include "support/element.hpp"
#include "support/rejection.hpp"

#include <llvm/Support/xxhash.h>

#include <cmath>
#include <functional>
#include <map>
#include <random>

namespace lanewise {
namespace {

using Generator = std::mt19937_64;
using Draw = std::function<Value(Generator &)>;

/// The standard's distributions stop at 64 bits.
template <typename Wide> Draw drawWide(Wide low, Wide high) {
  using Bits = UInt128::Native;
  const Bits range = static_cast<Bits>(high.native()) - low.native();
  Bits mask = range;
  for (unsigned shift = 1; shift < 128; shift *= 2)
    mask |= mask >> shift;
  return [=](Generator &generator) -> Value {
    for (;;)
      if (const Bits step = UInt128{generator(), generator()}.native() & mask; step <= range)
        return Wide(static_cast<Wide::Native>(low.native() + step));
  };
}

/// Null if the bounds enclose nothing, or too much.
Draw drawBetween(const Value &first, const Value &last) {
  return std::visit(
      [&]<typename T>(const T &low) -> Draw {
        const T &high = std::get<T>(last);
        if constexpr (std::is_floating_point_v<T>) {
          if (low <= high && std::isfinite(high - low))
            return std::uniform_real_distribution<T>(low, high);
        } else if constexpr (std::is_integral_v<T>) {
          if (low <= high)
            return std::uniform_int_distribution<T>(low, high);
        } else if constexpr (isWide(kindOf<T>())) {
          if (low.native() <= high.native())
            return drawWide(low, high);
        }
        return nullptr;
      },
      first);
}

} // namespace

void fillAtRandom(const Array &array, std::string_view seed,
                  const std::optional<std::pair<llvm::StringRef, llvm::StringRef>> &bounds,
                  const ElementSyntax &syntax) {
  std::map<Kind, Draw> draws;
  for (const Kind kind : numberKinds) {
    if (!hasPart(array.element(), kind))
      continue;
    // A struct's flags would rule out all other bounds.
    const bool isBounded = bounds && (kind != Kind::Bool || array.kind() == kind);
    const llvm::StringRef usualHigh = isInteger(kind) ? "99" : "1";
    const Value low = syntax.number(isBounded ? bounds->first : "0", kind);
    const Value high = syntax.number(isBounded ? bounds->second : usualHigh, kind);
    draws[kind] = drawBetween(low, high);
    if (!draws[kind])
      rejectArguments("{}: rand cannot draw from {} to {}; give finite bounds, the lower first",
                      syntax.context, formatNumber(low, kind), formatNumber(high, kind));
  }
  Generator generator(llvm::xxh3_64bits(seed));
  std::byte *bytes = writableBytes(array);
  forEachPart(array.element(), array.size(), [&](Kind kind, std::size_t offset) {
    std::ignore = storeNumber(draws[kind](generator), kind, false, bytes + offset);
  });
}

} // namespace lanewise
