#include "support/json_reader.hpp"

#include "support/element.hpp"
#include "support/json_faults.hpp"
#include "support/rejection.hpp"

#include <cmath>
#include <map>

namespace lanewise {
namespace {

using namespace json;

constexpr std::size_t maxKeyBytes = 1024;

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
    if (open_.size() == 1 && !rules_.members.empty() && !std::ranges::count(rules_.members, name))
      unknownMember("", name, rules_.members);
    path_.back() = std::move(name);
    awaitsMember_ = true;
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
    if (open_.empty() && !rules_.listName.empty())
      path_.emplace_back(rules_.listName);
    else if (open_.empty() || !open_.back().isObject || !rules_.holdsNumbers ||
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
    badJson("{} is not JSON ({:.200}); correct it", rules_.listName.empty() ? "the body" : "it",
            cause.substr(cause.find("] ") + 2));
  }

  void checkText(std::size_t bytes) const {
    if (rules_.checkText)
      rules_.checkText(std::span(path_).first(awaitsMember_ ? path_.size() : 0), bytes);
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
    awaitsMember_ = false;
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

  bool awaitsMember_ = false;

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

/// Hands the parser its characters, with Python's bare NaN and Infinity in quotes. The parser has
/// no limit on a token, so this is where a long one is found.
class Feed {
public:
  Feed(const std::function<std::string_view()> &nextPiece, const Builder &builder)
      : nextPiece_(nextPiece), builder_(builder) {}

  struct iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char *;
    using reference = char;

    char operator*() const { return feed->ready_[feed->next_]; }
    iterator &operator++() {
      ++feed->next_;
      return *this;
    }
    /// It is only ever compared with the end.
    bool operator==(const iterator & /*end*/) const {
      return feed->next_ == feed->ready_.size() && !feed->refill();
    }

    Feed *feed;
  };

private:
  bool refill() {
    ready_.clear();
    next_ = 0;
    while (ready_.empty() && !hasEnded_) {
      // The parser has taken all that came so far, so the builder knows whose text this is.
      if (inText_)
        builder_.checkText(textBytes_);
      if (word_.size() > maxWordBytes)
        tooLong("a number", maxWordBytes);
      const std::string_view piece = nextPiece_();
      hasEnded_ = piece.empty();
      for (const char each : piece)
        take(each);
      if (hasEnded_)
        endWord();
    }
    return !ready_.empty();
  }

  void take(char each) {
    if (inText_) {
      inText_ = escapeLeft_ > 0 || each != '"';
      // Each escape gives at least a byte.
      textBytes_ += escapeLeft_ == 0;
      if (escapeLeft_ == 0)
        escapeLeft_ = each == '\\' ? 5 : 0;
      else
        escapeLeft_ = escapeLeft_ == 5 && each != 'u' ? 0 : escapeLeft_ - 1;
    } else if (each > ' ' && each != ',' && each != ':' && each != '"' && (each | 0x20) != '{' &&
               (each | 0x20) != '}') {
      word_ += each;
      return;
    } else {
      endWord();
      inText_ = each == '"';
      textBytes_ = 0;
    }
    ready_ += each;
  }

  void endWord() {
    if (word_.empty())
      return;
    const char *quote = word_.back() > '9' && specialNumber(word_).index() != 0 ? "\"" : "";
    if (*quote)
      word_ = quote + word_ + quote;
    ready_ += word_;
    word_.clear();
  }

  static constexpr std::size_t maxWordBytes = std::size_t{1} << 20;

  const std::function<std::string_view()> &nextPiece_;
  const Builder &builder_;
  std::string ready_;
  std::size_t next_ = 0;
  /// A number or another word, which may go on in the next piece.
  std::string word_;
  bool inText_ = false;
  unsigned escapeLeft_ = 0;
  std::size_t textBytes_ = 0;
  bool hasEnded_ = false;
};

} // namespace

Json readJson(const std::function<std::string_view()> &nextPiece, const JsonRules &rules) {
  Builder builder(rules);
  Feed feed(nextPiece, builder);
  Json::sax_parse(Feed::iterator{&feed}, Feed::iterator{&feed}, &builder);
  return builder.takeRoot();
}

Json readJson(std::string_view text, const JsonRules &rules) {
  return readJson(
      [&] {
        const std::string_view piece = text.substr(0, std::size_t{64} << 10);
        text.remove_prefix(piece.size());
        return piece;
      },
      rules);
}

} // namespace lanewise
