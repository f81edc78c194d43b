// JSON from a peer, as a small tree whose accessors say what is wrong with it.
#pragma once

#include <lanewise/value.hpp>

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

namespace lanewise::server {

/// The elements of a list of numbers, at nine bytes each. Nested lists are flattened.
class PackedNumbers {
public:
  static constexpr std::size_t bytesEach = 9;

  void push(const Value &number);
  [[nodiscard]] std::size_t size() const { return bytes_.size() / bytesEach; }
  [[nodiscard]] Value operator[](std::size_t index) const;

  /// The lengths of the lists, from the outermost in.
  std::vector<std::size_t> shape;

private:
  std::string bytes_;
};

/// The accessors throw a bad request that names the member.
struct JsonNode {
  enum class Type : std::uint8_t { Null, Boolean, Number, Text, List, Object, Numbers };

  /// A member, unless it is missing or null.
  [[nodiscard]] const JsonNode *find(std::string_view name) const;
  [[nodiscard]] const JsonNode &at(std::string_view name) const;
  /// A member that is not in `names` is more likely a slip than something to ignore.
  void allowOnly(std::initializer_list<std::string_view> names) const;

  [[nodiscard]] std::span<const JsonNode> members() const;
  [[nodiscard]] std::span<const JsonNode> items() const;
  /// Messages quote names and options, so by default a text must be short.
  [[nodiscard]] const std::string &asText(std::size_t limit = std::size_t{64} << 10) const;
  [[nodiscard]] bool asBoolean() const;
  [[nodiscard]] std::uint64_t asCount() const;

  Type type = Type::Null;
  /// The member's name, or for an item that of its list.
  std::string key;
  Value number;
  std::string text;
  std::vector<JsonNode> children;
  PackedNumbers numbers;
};

/// The number that "NaN", "Infinity" or "-Infinity" stands for, or nothing.
Value specialNumber(std::string_view text);

/// A list in "args", or named "data", becomes `Numbers`. `charge` is told of memory before it is
/// allocated. Python's bare NaN and Infinity are read as those strings.
JsonNode parseJson(std::string_view text, std::size_t maxDepth,
                   const std::function<void(std::size_t)> &charge);

} // namespace lanewise::server
