// JSON from another process, which may be careless or hostile.
#pragma once

#include "support/json.hpp"

#include <optional>
#include <span>
#include <stdexcept>

namespace lanewise {

/// The text is not JSON, or not of the form that was asked for. What is past a limit, or wrong in a
/// list of numbers, is an `Error`.
struct BadJson : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct JsonRules {
  std::size_t maxDepth = 16;
  /// What a message adds to that limit, such as " (--max-depth)".
  const char *depthOption = "";
  /// Apart from those in `JsonNumbers`. No request has a use for nearly as many.
  std::size_t maxValues = 16384;
  /// Is told of memory before it is allocated.
  SizeCheck charge = [](std::size_t) {};
  /// Whether a member that is a list becomes `JsonNumbers`, given the keys that lead to it.
  bool (*holdsNumbers)(std::span<const std::string> path) = nullptr;
  /// If the whole text is to be such a list, what messages call it.
  std::string_view
      listName{}; // NOLINT(readability-redundant-member-init): so that it can be left out.
  /// If there are any, the only members that the outermost object may have.
  std::span<const std::string_view> members{}; // NOLINT(readability-redundant-member-init)
  /// Is told of a long string while it is being read, and throws to stop it. There is no path
  /// unless it is the value of a member.
  std::function<void(std::span<const std::string> path, std::size_t bytes)> checkText = nullptr;
};

/// Python's bare NaN and Infinity are read as those strings. A member that is given twice is kept
/// twice.
Json readJson(std::string_view text, const JsonRules &rules = {});

/// The same for text that comes in pieces, up to an empty one. A fault ends the reading at once.
Json readJson(const std::function<std::string_view()> &nextPiece, const JsonRules &rules);

/// A view of a place in a tree. Its accessors throw `BadJson` that names the member.
class JsonField {
public:
  explicit JsonField(const Json &json, std::string_view key = {}) : json_(&json), key_(key) {}
  explicit JsonField(Json &&json) = delete;

  /// For the tests of its type.
  const Json *operator->() const { return json_; }
  /// The member's name, or for an item that of its list.
  [[nodiscard]] std::string_view key() const { return key_; }

  /// A member, unless it is missing or null.
  [[nodiscard]] std::optional<JsonField> find(std::string_view name) const;
  [[nodiscard]] JsonField at(std::string_view name) const;
  /// A member that is not in `names` is more likely a slip than something to ignore.
  void allowOnly(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] std::vector<JsonField> members() const;
  [[nodiscard]] std::vector<JsonField> items() const;

  /// Messages quote names and options, so by default a text must be short.
  [[nodiscard]] const std::string &asText(std::size_t limit = std::size_t{64} << 10) const;
  [[nodiscard]] bool asBoolean() const;
  [[nodiscard]] std::uint64_t asCount() const;
  template <typename T> [[nodiscard]] T asNumber() const {
    expect(json_->is_number(), "a number");
    return json_->get<T>();
  }

  /// The exact value of a number, a boolean, "NaN", "Infinity" or "-Infinity"; or else nothing.
  [[nodiscard]] Value number() const;
  /// Null unless this is a list that the rules take for numbers.
  [[nodiscard]] const JsonNumbers *numbers() const {
    return json_->is_binary() && !json_->get_binary().shape.empty() ? &json_->get_binary()
                                                                    : nullptr;
  }

private:
  void expect(bool isRight, std::string_view what) const;

  const Json *json_;
  std::string_view key_;
};

} // namespace lanewise
