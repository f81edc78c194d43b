#include "support/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

namespace lanewise {
namespace {

/// Holds every 64-bit integer and every double exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

std::optional<Exact> exactly(const Value &number) {
  return std::visit(
      []<typename T>(const T &held) -> std::optional<Exact> {
        if constexpr (std::is_arithmetic_v<T>)
          return held;
        return std::nullopt;
      },
      number);
}

std::pair<std::int64_t, std::uint64_t> integerRange(Kind kind, bool signless) {
  if (kind == Kind::Bool)
    return {0, 1};
  const std::uint64_t allOnes = ~std::uint64_t{0} >> (64 - 8 * sizeOf(kind));
  if (withTypeOf(kind, []<typename T>(T) { return std::is_unsigned_v<T>; }))
    return {0, allOnes};
  return {static_cast<std::int64_t>(~(allOnes / 2)), signless ? allOnes : allOnes / 2};
}

} // namespace

Value loadNumber(Kind kind, const void *address) {
  return withTypeOf(kind, [&]<typename T>(T number) -> Value {
    std::memcpy(&number, address, sizeof number);
    if constexpr (std::is_floating_point_v<T>)
      return double{number};
    else if constexpr (std::is_signed_v<T>)
      return std::int64_t{number};
    else
      return std::uint64_t{number};
  });
}

bool storeNumber(const Value &number, Kind kind, bool signless, void *address) {
  const std::optional<Exact> exact = exactly(number);
  return exact && withTypeOf(kind, [&]<typename T>(T converted) {
           if constexpr (std::is_floating_point_v<T>) {
             converted = static_cast<T>(*exact);
             if (std::isinf(converted) && !std::isinf(*exact))
               return false;
           } else {
             const auto [lowest, highest] = integerRange(kind, signless);
             if (*exact != std::trunc(*exact) || *exact < lowest || *exact > highest)
               return false;
             converted = *exact < 0 ? static_cast<T>(static_cast<std::int64_t>(*exact))
                                    : static_cast<T>(static_cast<std::uint64_t>(*exact));
           }
           std::memcpy(address, &converted, sizeof converted);
           return true;
         });
}

std::string describeRange(Kind kind, bool signless) {
  if (kind == Kind::Float32)
    return fmt::format("a number from -{0} to {0}", std::numeric_limits<float>::max());
  if (kind == Kind::Float64)
    return fmt::format("a number from -{0} to {0}", std::numeric_limits<double>::max());
  const auto [lowest, highest] = integerRange(kind, signless);
  return fmt::format("a whole number from {} to {}", lowest, highest);
}

std::string formatNumber(const Value &number, Kind kind) {
  if (const auto *real = std::get_if<double>(&number))
    return kind == Kind::Float32 ? fmt::format("{}", static_cast<float>(*real))
                                 : fmt::format("{}", *real);
  if (const auto *whole = std::get_if<std::int64_t>(&number))
    return fmt::to_string(*whole);
  return fmt::to_string(std::get<std::uint64_t>(number));
}

Value elementAt(const Array &array, std::size_t index) {
  return loadNumber(array.kind(), array.bytes().data() + index * sizeOf(array.kind()));
}

std::byte *writableBytes(const Array &array) {
  return const_cast<std::byte *>(array.bytes().data());
}

void copyUntrusted(const Array &from, const Array &to) {
  if (to.kind() == Kind::Bool)
    std::ranges::transform(from.bytes(), writableBytes(to),
                           [](std::byte each) { return std::min(each, std::byte{1}); });
  else
    std::ranges::copy(from.bytes(), writableBytes(to));
}

} // namespace lanewise
