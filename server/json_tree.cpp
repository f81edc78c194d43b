#include "server/json_tree.hpp"

#include "server/http.hpp"

#include <nlohmann/json.hpp>

#include <bit>
#include <limits>

namespace lanewise::server {
namespace {

using Type = JsonNode::Type;

/// Apart from the elements of arrays. No request has a use for nearly as many.
constexpr std::size_t maxNodes = 16384;
constexpr std::size_t maxKeyBytes = 1024;

[[noreturn]] void tooLong(std::string_view what, std::size_t limit) {
  throw HttpError(413, "too_large",
                  fmt::format("{} is longer than the limit of {} bytes; shorten it", what, limit));
}

std::string describe(const JsonNode &node) {
  return node.key.empty() ? "the body" : fmt::format("'{:.80}'", node.key);
}

void expect(const JsonNode &node, Type type, std::string_view what) {
  if (node.type != type)
    badRequest("{} is of the wrong type; make it {}", describe(node), what);
}

class Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
  Builder(std::size_t maxDepth, const std::function<void(std::size_t)> &charge)
      : maxDepth_(maxDepth), charge_(charge) {}

  bool null() override { return add(Type::Null); }
  bool boolean(bool value) override { return addNumber(Type::Boolean, std::uint64_t{value}); }
  bool number_unsigned(std::uint64_t value) override { return addNumber(Type::Number, value); }
  // Only "-0" comes here as zero.
  bool number_integer(std::int64_t value) override {
    return addNumber(Type::Number, value == 0 ? Value(-0.0) : Value(value));
  }
  bool number_float(double value, const std::string & /*text*/) override {
    return addNumber(Type::Number, value);
  }
  bool string(std::string &text) override {
    if (const Value special = specialNumber(text); isPacking() && special.index() != 0)
      return addNumber(Type::Number, special);
    charge_(text.size());
    add(Type::Text)->text = std::move(text);
    return true;
  }
  bool binary(binary_t & /*bytes*/) override { return false; }
  bool key(std::string &name) override {
    if (name.size() > maxKeyBytes)
      tooLong("a member's name", maxKeyBytes);
    key_ = std::move(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override { return open(add(Type::Object)); }
  bool end_object() override {
    open_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (isPacking()) {
      ++rows_[nesting_++].length;
      checkDepth();
      rows_.resize(std::max(rows_.size(), nesting_ + 1));
      return true;
    }
    const bool inArguments = open_.size() == 2 && open_.back()->key == "args";
    const bool packs =
        !open_.empty() && open_.back()->type == Type::Object && (inArguments || key_ == "data");
    rows_.assign(1, {});
    leafNesting_.reset();
    return open(add(packs ? Type::Numbers : Type::List));
  }
  bool end_array() override {
    if (isPacking() && leafNesting_ && *leafNesting_ + 1 != rows_.size())
      ragged();
    if (nesting_ == 0 && isPacking())
      for (const Row &row : rows_)
        open_.back()->numbers.shape.push_back(row.expected.value_or(row.length));
    if (nesting_ == 0)
      return end_object();
    Row &row = rows_[nesting_--];
    if (row.expected.value_or(row.length) != row.length)
      ragged();
    row = {0, row.length};
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string & /*token*/,
                   const nlohmann::detail::exception &problem) override {
    const std::string_view cause = problem.what();
    badRequest("the body is not JSON ({:.200}); correct it", cause.substr(cause.find("] ") + 2));
  }

  JsonNode root;

private:
  [[nodiscard]] bool isPacking() const {
    return !open_.empty() && open_.back()->type == Type::Numbers;
  }

  [[noreturn]] void ragged() const {
    throw HttpError(400, "bad_arguments",
                    fmt::format("the rows of {} differ in shape; make them alike, or give one list",
                                describe(*open_.back())));
  }

  void checkDepth() const {
    if (open_.size() + nesting_ > maxDepth_)
      throw HttpError(413, "too_large",
                      fmt::format("the JSON nests deeper than the limit of {} (--max-depth); "
                                  "flatten it",
                                  maxDepth_));
  }

  bool open(JsonNode *node) {
    open_.push_back(node);
    checkDepth();
    return true;
  }

  JsonNode *add(Type type) {
    if (isPacking())
      throw HttpError(
          400, "bad_arguments",
          fmt::format("element {} of {} is not a number; give only numbers, or \"NaN\", "
                      "\"Infinity\" and \"-Infinity\"",
                      open_.back()->numbers.size(), describe(*open_.back())));
    charge_(2 * sizeof(JsonNode) + key_.size());
    if (++nodes_ > maxNodes)
      throw HttpError(413, "too_large",
                      fmt::format("the JSON has more than the limit of {} values outside its "
                                  "arrays of numbers; send fewer",
                                  maxNodes));
    JsonNode &node = open_.empty() ? root : open_.back()->children.emplace_back();
    node.type = type;
    if (!open_.empty())
      node.key =
          open_.back()->type == Type::Object ? std::move(key_) : open_.back()->key.substr(0, 80);
    return &node;
  }

  bool addNumber(Type type, const Value &number) {
    if (!isPacking()) {
      add(type)->number = number;
      return true;
    }
    if (leafNesting_.value_or(nesting_) != nesting_)
      ragged();
    leafNesting_ = nesting_;
    ++rows_[nesting_].length;
    PackedNumbers &numbers = open_.back()->numbers;
    // Twice the size, for the moment when the storage moves.
    if (constexpr std::size_t batch = 256; numbers.size() % batch == 0)
      charge_(2 * batch * PackedNumbers::bytesEach);
    numbers.push(number);
    return true;
  }

  /// The list that is being read at one depth of a packed list, and the length of those before it.
  struct Row {
    std::size_t length = 0;
    std::optional<std::size_t> expected;
  };

  std::size_t maxDepth_;
  const std::function<void(std::size_t)> &charge_;
  std::vector<JsonNode *> open_;
  std::string key_;
  std::size_t nodes_ = 0;
  std::vector<Row> rows_;
  std::size_t nesting_ = 0;
  std::optional<std::size_t> leafNesting_;
};

std::string quoteSpecialNumbers(std::string_view text) {
  std::string quoted;
  bool inText = false;
  while (!text.empty()) {
    std::size_t step = inText && text.front() == '\\' ? 2 : 1;
    std::string_view quote;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
      if (!inText && text.starts_with(word)) {
        step = word.size();
        quote = "\"";
      }
    inText ^= text.front() == '"';
    quoted.append(quote).append(text.substr(0, step)).append(quote);
    text.remove_prefix(std::min(step, text.size()));
  }
  return quoted;
}

} // namespace

void PackedNumbers::push(const Value &number) {
  bytes_ += static_cast<char>(number.index());
  std::visit(
      [&]<typename T>(const T &held) {
        if constexpr (std::is_arithmetic_v<T>)
          bytes_.append(reinterpret_cast<const char *>(&held), sizeof held);
      },
      number);
}

Value PackedNumbers::operator[](std::size_t index) const {
  const char *bytes = &bytes_[index * bytesEach];
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes + 1, sizeof bits);
  for (const Value &number :
       {Value(bits), Value(std::bit_cast<double>(bits)), Value(std::bit_cast<std::int64_t>(bits))})
    if (static_cast<char>(number.index()) == *bytes)
      return number;
  return {};
}

const JsonNode *JsonNode::find(std::string_view name) const {
  const JsonNode *found = nullptr;
  for (const JsonNode &member : members())
    if (member.key == name && std::exchange(found, &member))
      badRequest("'{}' is given twice; give it once", name);
  return found && found->type != Type::Null ? found : nullptr;
}

const JsonNode &JsonNode::at(std::string_view name) const {
  const JsonNode *member = find(name);
  if (!member)
    badRequest("{} has no '{}'; add it", describe(*this), name);
  return *member;
}

void JsonNode::allowOnly(std::initializer_list<std::string_view> names) const {
  for (const JsonNode &member : members())
    if (std::ranges::find(names, member.key) == names.end())
      badRequest("{} has the unknown member '{:.80}'; use only: {}", describe(*this), member.key,
                 fmt::join(names, ", "));
}

std::span<const JsonNode> JsonNode::members() const {
  expect(*this, Type::Object, "an object");
  return children;
}

std::span<const JsonNode> JsonNode::items() const {
  expect(*this, Type::List, "a list");
  return children;
}

const std::string &JsonNode::asText(std::size_t limit) const {
  expect(*this, Type::Text, "a string");
  if (text.size() > limit)
    tooLong(describe(*this), limit);
  return text;
}

bool JsonNode::asBoolean() const {
  expect(*this, Type::Boolean, "true or false");
  return std::get<std::uint64_t>(number) != 0;
}

std::uint64_t JsonNode::asCount() const {
  if (type != Type::Number || !std::holds_alternative<std::uint64_t>(number))
    badRequest("{} has a value that is no count; give a whole number from 0", describe(*this));
  return std::get<std::uint64_t>(number);
}

Value specialNumber(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  if (text == "NaN")
    return Limits::quiet_NaN();
  if (text == "Infinity" || text == "-Infinity")
    return text.front() == '-' ? -Limits::infinity() : Limits::infinity();
  return {};
}

JsonNode parseJson(std::string_view text, std::size_t maxDepth,
                   const std::function<void(std::size_t)> &charge) {
  std::string quoted;
  if (text.find("NaN") != std::string::npos || text.find("Infinity") != std::string::npos) {
    charge(2 * text.size());
    text = quoted = quoteSpecialNumbers(text);
  }
  Builder builder(maxDepth, charge);
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder.root);
}

} // namespace lanewise::server
