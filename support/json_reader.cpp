#include "support/json_reader.hpp"

#include "support/element.hpp"
#include "support/rejection.hpp"

#include <cmath>
#include <limits>
#include <map>

namespace lanewise {
namespace {

constexpr std::size_t maxKeyBytes = 1024;

template <typename... Parts>
[[noreturn]] void badJson(fmt::format_string<Parts...> format, Parts &&...parts) {
  throw BadJson(fmt::format(format, std::forward<Parts>(parts)...));
}

template <typename... Parts>
[[noreturn]] void tooLarge(fmt::format_string<Parts...> format, Parts &&...parts) {
  throw Error(ErrorCode::TooLarge, fmt::format(format, std::forward<Parts>(parts)...));
}

[[noreturn]] void tooLong(std::string_view what, std::size_t limit) {
  tooLarge("{} is longer than the limit of {} bytes; shorten it", what, limit);
}

std::string describe(std::string_view key) {
  return key.empty() ? "the body" : fmt::format("'{:.80}'", key);
}

Value specialNumber(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  if (text == "NaN")
    return Limits::quiet_NaN();
  if (text == "Infinity" || text == "-Infinity")
    return text.front() == '-' ? -Limits::infinity() : Limits::infinity();
  return {};
}

/// The library's own builder has no limits, and takes quadratic time for an object's members.
class Builder final : public nlohmann::json_sax<Json> {
public:
  explicit Builder(const JsonRules &rules) : rules_(rules) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return numbers_ ? pack(std::uint64_t{value}) : add(value); }
  bool number_unsigned(std::uint64_t value) override { return addNumber(value); }
  // Only "-0" comes here as zero.
  bool number_integer(std::int64_t value) override {
    return value == 0 ? addNumber(-0.0) : addNumber(value);
  }
  bool number_float(double value, const std::string &text) override {
    // The library takes an integer past 64 bits for a float.
    const std::optional<Value> wide =
        std::abs(value) >= 0x1p63 ? parseWideInteger(text) : std::nullopt;
    if (!wide)
      return addNumber(value);
    rules_.charge(3 * sizeof(UInt128));
    if (numbers_)
      return pack(*wide);
    JsonNumbers lone;
    lone.append(*wide);
    return add(Json::binary(std::move(lone)));
  }
  bool string(std::string &text) override {
    if (const Value special = specialNumber(text); numbers_ && special.index() != 0)
      return pack(special);
    rules_.charge(text.size());
    return add(std::move(text));
  }
  bool binary(binary_t & /*bytes*/) override { return false; }
  bool key(std::string &name) override {
    if (name.size() > maxKeyBytes)
      tooLong("a member's name", maxKeyBytes);
    if (numbers_)
      return packKey(name);
    path_.back() = std::move(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    if (!numbers_)
      return open(/*isObject=*/true);
    if (recordNesting_ == 0)
      countLeaf(/*isRecord=*/true);
    return openInRecord(Mark::Object);
  }
  bool end_object() override { return numbers_ ? closeInRecord() : close(); }
  bool start_array(std::size_t /*size*/) override {
    if (recordNesting_ > 0)
      return openInRecord(Mark::List);
    if (numbers_) {
      ++rows_[nesting_++].length;
      rows_.resize(std::max(rows_.size(), nesting_ + 1));
      return checkDepth();
    }
    if (open_.empty() || !open_.back().isObject || !rules_.holdsNumbers ||
        !rules_.holdsNumbers(path_))
      return open(/*isObject=*/false);
    add(Json::binary({}));
    numbers_ = &newest().get_binary();
    rows_.assign(1, {});
    leafNesting_.reset();
    leaves_ = 0;
    keys_.clear();
    return checkDepth();
  }
  bool end_array() override {
    if (!numbers_)
      return close();
    if (recordNesting_ > 0)
      return closeInRecord();
    if (leafNesting_ && *leafNesting_ + 1 != rows_.size())
      ragged();
    if (nesting_ == 0) {
      for (const Row &row : rows_)
        numbers_->shape.push_back(row.expected.value_or(row.length));
      numbers_ = nullptr;
      return true;
    }
    Row &row = rows_[nesting_--];
    if (row.expected.value_or(row.length) != row.length)
      ragged();
    row = {0, row.length};
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string & /*token*/,
                   const Json::exception &problem) override {
    const std::string_view cause = problem.what();
    badJson("the body is not JSON ({:.200}); correct it", cause.substr(cause.find("] ") + 2));
  }

  Json takeRoot() { return std::move(root_); }

private:
  using Mark = JsonNumbers::Mark;

  /// An object copies its members whenever it grows, with all their numbers, so they wait here.
  struct Container {
    bool isObject;
    std::vector<std::pair<std::string, Json>> children;
  };

  /// The list that is being read at one depth of `numbers_`, and the length of those before it.
  struct Row {
    std::size_t length = 0;
    std::optional<std::size_t> expected;
  };

  [[noreturn]] void ragged() const {
    rejectArguments("the rows of {} differ in shape; make them alike, or give one list",
                    describe(path_.back()));
  }

  [[noreturn]] void misfit() const {
    if (numbers_->holdsRecords())
      rejectArguments("element {} of {} is not a struct of numbers; give only objects, with "
                      "numbers, lists and objects in them",
                      leaves_ - (recordNesting_ > 0), describe(path_.back()));
    rejectArguments(R"(element {} of {} is not a number; give only numbers, or "NaN", )"
                    R"("Infinity" and "-Infinity")",
                    leaves_, describe(path_.back()));
  }

  bool checkDepth() const {
    if (open_.size() + (numbers_ ? 1 + nesting_ + recordNesting_ : 0) > rules_.maxDepth)
      tooLarge("the JSON nests deeper than the limit of {}{}; flatten it", rules_.maxDepth,
               rules_.depthOption);
    return true;
  }

  Json &newest() { return open_.empty() ? root_ : open_.back().children.back().second; }

  bool open(bool isObject) {
    add(nullptr);
    open_.push_back({isObject, {}});
    path_.emplace_back();
    return checkDepth();
  }

  bool close() {
    auto [isObject, children] = std::move(open_.back());
    open_.pop_back();
    path_.pop_back();
    Json &json = newest() = isObject ? Json::object() : Json::array();
    if (isObject)
      json.get_ref<Json::object_t &>().reserve(children.size());
    for (auto &[key, child] : children)
      if (isObject)
        json.get_ref<Json::object_t &>().emplace_back(std::move(key), std::move(child));
      else
        json.push_back(std::move(child));
    return true;
  }

  bool add(Json value) {
    if (numbers_)
      misfit();
    // A place among the children, which may move, and then one in the tree; and the largest node.
    rules_.charge(4 * sizeof(Json::object_t::value_type) + sizeof(binary_t) +
                  (path_.empty() ? 0 : path_.back().size()));
    if (++values_ > rules_.maxValues)
      tooLarge("the JSON has more than the limit of {} values outside its arrays of numbers; send "
               "fewer",
               rules_.maxValues);
    if (!open_.empty())
      open_.back().children.emplace_back(path_.back(), nullptr);
    newest() = std::move(value);
    return true;
  }

  bool addNumber(auto number) { return numbers_ ? pack(number) : add(number); }

  void countLeaf(bool isRecord) {
    if (leaves_ > 0 && numbers_->holdsRecords() != isRecord)
      misfit();
    if (leafNesting_.value_or(nesting_) != nesting_)
      ragged();
    leafNesting_ = nesting_;
    ++rows_[nesting_].length;
    ++leaves_;
  }

  bool append(const auto &...token) {
    // Twice the size, for the moment when the storage moves.
    if (constexpr std::size_t batch = 256; numbers_->tokens() % batch == 0)
      rules_.charge(2 * batch * JsonNumbers::bytesEach);
    numbers_->append(token...);
    return true;
  }

  bool pack(const Value &number) {
    if (recordNesting_ == 0)
      countLeaf(/*isRecord=*/false);
    return append(number);
  }

  bool packKey(const std::string &name) {
    const auto [known, isNew] = keys_.try_emplace(name, keys_.size());
    if (keys_.size() > maxRecordFields)
      tooLarge("the structs of {} have more than the limit of {} names of fields; send fewer",
               describe(path_.back()), maxRecordFields);
    if (isNew) {
      rules_.charge(2 * (name.size() + sizeof(std::string)));
      numbers_->keys.push_back(name);
    }
    return append(Mark::Key, known->second);
  }

  bool openInRecord(Mark mark) {
    ++recordNesting_;
    return append(mark) && checkDepth();
  }

  bool closeInRecord() {
    --recordNesting_;
    return append(Mark::End);
  }

  const JsonRules &rules_;
  Json root_;
  std::size_t values_ = 0;
  std::vector<Container> open_;
  /// For each of those, the key of the member that is being read.
  std::vector<std::string> path_;

  /// Null outside a list of numbers.
  JsonNumbers *numbers_ = nullptr;
  std::vector<Row> rows_;
  std::size_t nesting_ = 0;
  std::optional<std::size_t> leafNesting_;
  std::size_t leaves_ = 0;
  /// The objects and lists that are open within one of the leaves.
  std::size_t recordNesting_ = 0;
  std::map<std::string, std::size_t> keys_;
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

Json readJson(std::string_view text, const JsonRules &rules) {
  std::string quoted;
  if (text.find("NaN") != std::string::npos || text.find("Infinity") != std::string::npos) {
    rules.charge(2 * text.size());
    text = quoted = quoteSpecialNumbers(text);
  }
  Builder builder(rules);
  Json::sax_parse(text, &builder);
  return builder.takeRoot();
}

void JsonField::expect(bool isRight, std::string_view what) const {
  if (!isRight)
    badJson("{} is of the wrong type; make it {}", describe(key_), what);
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  std::optional<JsonField> found;
  for (const JsonField &member : members())
    if (member.key_ == name && std::exchange(found, member))
      badJson("'{}' is given twice; give it once", name);
  return found && !found->json_->is_null() ? found : std::nullopt;
}

JsonField JsonField::at(std::string_view name) const {
  const std::optional<JsonField> member = find(name);
  if (!member)
    badJson("{} has no '{}'; add it", describe(key_), name);
  return *member;
}

void JsonField::allowOnly(std::initializer_list<std::string_view> names) const {
  for (const JsonField &member : members())
    if (std::ranges::find(names, member.key_) == names.end())
      badJson("{} has the unknown member '{:.80}'; use only: {}", describe(key_), member.key_,
              fmt::join(names, ", "));
}

std::vector<JsonField> JsonField::members() const {
  expect(json_->is_object(), "an object");
  std::vector<JsonField> members;
  members.reserve(json_->size());
  for (const auto &[key, member] : json_->get_ref<const Json::object_t &>())
    members.emplace_back(member, key);
  return members;
}

std::vector<JsonField> JsonField::items() const {
  expect(json_->is_array(), "a list");
  std::vector<JsonField> items;
  for (const Json &item : *json_)
    items.emplace_back(item, key_);
  return items;
}

const std::string &JsonField::asText(std::size_t limit) const {
  expect(json_->is_string(), "a string");
  const auto &text = json_->get_ref<const std::string &>();
  if (text.size() > limit)
    tooLong(describe(key_), limit);
  return text;
}

bool JsonField::asBoolean() const {
  expect(json_->is_boolean(), "true or false");
  return json_->get<bool>();
}

std::uint64_t JsonField::asCount() const {
  if (!json_->is_number_unsigned())
    badJson("{} has a value that is no count; give a whole number from 0", describe(key_));
  return json_->get<std::uint64_t>();
}

Value JsonField::number() const {
  if (json_->is_binary() && !numbers())
    return json_->get_binary().element(0);
  if (json_->is_boolean())
    return std::uint64_t{asBoolean()};
  if (json_->is_number_unsigned())
    return asCount();
  if (json_->is_number())
    return json_->is_number_float() ? Value(asNumber<double>()) : asNumber<std::int64_t>();
  return json_->is_string() ? specialNumber(asText(std::string::npos)) : Value();
}

} // namespace lanewise
