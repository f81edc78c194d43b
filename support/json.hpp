// All JSON is one type of tree, which `writeJson` turns into text and `readJson` makes from text.
// Use those two in place of the library's `dump` and `parse`, which know nothing of `JsonNumbers`.
#pragma once

#include <lanewise/value.hpp>

#include <nlohmann/json.hpp>

#include <functional>
#include <string>

namespace lanewise {

/// A kernel's numbers as one leaf, where a node for each would take 16 bytes. It has the place of
/// the library's binary values, which is why it is a vector of bytes.
struct JsonNumbers : std::vector<std::uint8_t> {
  /// What is not a number in a struct, which is an object that may hold lists and objects.
  enum class Mark : std::uint8_t { Object = std::variant_size_v<Value>, List, End, Key };

  /// A leaf that was read has the elements of nested lists in its bytes, one after another. A
  /// number is one token, and a struct has one for each number and each mark.
  static constexpr std::size_t bytesEach = 9;
  void append(const Value &number);
  /// A `Key` has its position in `keys`.
  void append(Mark mark, std::uint64_t key = 0);
  [[nodiscard]] std::size_t tokens() const { return size() / bytesEach; }
  /// Nothing for a mark.
  [[nodiscard]] Value element(std::size_t token) const;
  [[nodiscard]] bool is(std::size_t token, Mark mark) const {
    return (*this)[token * bytesEach] == static_cast<std::uint8_t>(mark);
  }
  [[nodiscard]] const std::string &keyAt(std::size_t token) const;
  [[nodiscard]] bool holdsRecords() const { return !empty() && is(0, Mark::Object); }
  /// The lengths of those lists, from the outermost in. Empty for a lone integer past 64 bits.
  std::vector<std::size_t> shape;
  std::vector<std::string> keys;
  /// The integers past 64 bits, whose tokens have their positions here.
  std::vector<UInt128> wide;

  /// A leaf to be written has a number, or the handle of an array.
  Value value;
  bool spellsBooleans = false;
};

/// Members keep their order.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                  std::int64_t, std::uint64_t, double, std::allocator,
                                  nlohmann::adl_serializer, JsonNumbers>;

enum class Booleans : std::uint8_t { AsNumbers, AsWords };

/// Null, a number or a flat list of elements. "NaN", "Infinity" and "-Infinity" are strings. A
/// float is written as the double that equals it, so that every reader gets the exact value. A
/// complex number is a list of its two parts, and a struct is an object.
Json jsonOf(Value value, Booleans booleans = Booleans::AsNumbers);

/// Is told a text's size as arrays make it grow, and throws to stop it.
using SizeCheck = std::function<void(std::size_t)>;

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string writeJson(const Json &json, const SizeCheck &check = {});

} // namespace lanewise
