#include "runtime/values/number_text.hpp"

#include "runtime/values/element_syntax.hpp"
#include "support/element.hpp"
#include "support/number_syntax.hpp"
#include "support/rejection.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace lanewise {
namespace {

using llvm::StringRef;

constexpr StringRef blanks = " \t\v\f";

/// Visits each line that is not blank, with its number from 1.
void forEachRow(StringRef text, llvm::function_ref<void(std::size_t, StringRef)> visit) {
  for (std::size_t line = 1; !text.empty(); ++line) {
    StringRef row = text.take_until([](char each) { return each == '\n' || each == '\r'; });
    text = text.drop_front(row.size());
    text.consume_front("\r");
    text.consume_front("\n");
    // Files that were joined have a byte-order mark each.
    row.consume_front("\xef\xbb\xbf");
    if (!row.ltrim(blanks).empty())
      visit(line, row);
  }
}

/// Takes the next word off `row`. It is empty if there is none.
StringRef takeWord(StringRef &row) {
  row = row.drop_while(llvm::isSpace);
  const StringRef word = row.take_until(llvm::isSpace);
  row = row.drop_front(word.size());
  return word;
}

std::size_t countWords(StringRef row) {
  std::size_t words = 0;
  while (!takeWord(row).empty())
    ++words;
  return words;
}

/// Whether a spreadsheet could have written the row with a cell left empty.
bool hasEmptyCell(StringRef row) {
  return row.starts_with('\t') || row.ends_with('\t') || row.contains("\t\t");
}

/// As 12.500 does, which in much of the world is a whole number.
bool looksLikeThousands(StringRef word) {
  const auto [whole, rest] = word.ltrim("+-").split('.');
  return !whole.empty() && whole.size() <= 3 && whole.front() != '0' && rest.size() == 3 &&
         llvm::all_of(rest, llvm::isDigit);
}

class Reader {
public:
  Reader(StringRef text, std::string_view path, const Destination &destination)
      : text_(text), path_(path), destination_(destination) {}

  [[nodiscard]] Array read(const Allocator &allocate) const {
    const auto isControl = [](unsigned char byte) { return byte < ' ' && !llvm::isSpace(byte); };
    if (llvm::any_of(text_, isControl))
      rejectArguments("{0} is not numbers as text; if it holds raw {1} elements and no header, "
                      "write raw:@{2}, and if not, save its numbers as a .npy file",
                      title(), nameOf(destination_.element), path_);
    const Layout layout = survey();
    if (layout.words == 0)
      rejectArguments("{} has no numbers; check what wrote it, or give [] for an empty array",
                      title());
    Array array =
        destination_.element.record ? readRecords(layout, allocate) : readNumbers(layout, allocate);
    // Rows may differ in length, but an empty cell would shift all that follows it.
    if (const auto &row = layout.gappiest; row && row->words < layout.widest)
      reject(row->line, row->text,
             "has an empty cell; put a number in it, or remove the spare tab");
    checkPoints(layout);
    return array;
  }

private:
  struct Row {
    std::size_t line;
    StringRef text;
    std::size_t words;
  };

  struct Layout {
    std::size_t words = 0;
    /// The most words in a row.
    std::size_t widest = 0;
    /// The shortest row that may have an empty cell.
    std::optional<Row> gappiest;
  };

  [[nodiscard]] std::string title() const {
    return path_ == "-" ? "standard input" : fmt::format("'{}'", path_);
  }

  [[noreturn]] void reject(std::size_t line, StringRef value, std::string_view problem) const {
    rejectArguments("bad value for '{}': on line {} of {}, '{}' {}", destination_.name, line,
                    title(), excerpt(value), problem);
  }

  [[nodiscard]] Array readNumbers(const Layout &layout, const Allocator &allocate) const {
    const Kind kind = destination_.element.kind;
    Array array = allocateWithinLimit(allocate, destination_.name, kind, layout.words);
    std::byte *next = writableBytes(array);
    bool hasImaginary = false;
    forEachRow(text_, [&](std::size_t line, StringRef row) {
      for (StringRef word = takeWord(row); !word.empty(); word = takeWord(row)) {
        store(line, word, kind, next);
        next += sizeOf(kind);
        hasImaginary |= StringRef("ijIJ)").contains(word.back());
      }
    });
    if (isComplex(kind) && !hasImaginary && layout.widest > 1)
      rejectArguments(
          "the columns of {} may be real and imaginary parts; write each complex number as one "
          "word, as in 1+2j, or put each real one on a line of its own",
          title());
    return array;
  }

  [[nodiscard]] Array readRecords(const Layout &layout, const Allocator &allocate) const {
    const Element &element = destination_.element;
    const std::size_t columns = countNumbers(element);
    forEachRow(text_, [&](std::size_t line, StringRef row) {
      if (const std::size_t words = countWords(row); words != columns)
        reject(line, row,
               fmt::format("has {} word{}; give the {} numbers of one {} on each line, with white "
                           "space between them: {}",
                           words, words == 1 ? "" : "s", columns, nameOf(element),
                           listFields(*element.record)));
    });
    Array array = allocateWithinLimit(allocate, destination_.name, element, layout.words / columns);
    std::byte *next = writableBytes(array);
    forEachRow(text_, [&](std::size_t line, StringRef row) {
      forEachNumber(element, 1, [&](Kind kind, std::size_t offset) {
        store(line, takeWord(row), kind, next + offset);
      });
      next += element.size();
    });
    return array;
  }

  [[nodiscard]] Layout survey() const {
    Layout layout;
    forEachRow(text_, [&](std::size_t line, StringRef row) {
      const std::size_t words = countWords(row);
      layout.words += words;
      layout.widest = std::max(layout.widest, words);
      if (hasEmptyCell(row) && (!layout.gappiest || words < layout.gappiest->words))
        layout.gappiest = {line, row, words};
    });
    return layout;
  }

  /// A program that writes 2.500 for a fraction writes 7.000, not 7, in the same column. So there
  /// the point may group thousands, unless some other number shows that it does not.
  void checkPoints(const Layout &layout) const {
    const std::size_t columns = layout.words == layout.widest ? 1 : layout.widest;
    std::vector<bool> hasWhole(columns);
    std::map<std::size_t, Row> padded;
    bool isDecimalPoint = false;
    forEachRow(text_, [&](std::size_t line, StringRef row) {
      for (std::size_t column = 0; !isDecimalPoint; column = (column + 1) % columns) {
        const StringRef word = takeWord(row);
        if (word.empty())
          return;
        if (!word.contains('.') && word.ltrim("+-").size() <= 3)
          hasWhole[column] = hasWhole[column] || llvm::isDigit(word.back());
        else if (!looksLikeThousands(word))
          isDecimalPoint = true;
        else if (word.back() == '0')
          padded.try_emplace(column, Row{line, word, 1});
      }
    });
    for (const auto &[column, cell] : padded)
      if (!isDecimalPoint && hasWhole[column])
        reject(cell.line, cell.text,
               "may be in thousands, as it stands among whole numbers; write thousands without a "
               "point, or a fraction without its final zeros");
  }

  void store(std::size_t line, StringRef word, Kind kind, std::byte *place) const {
    const bool signless = destination_.signless;
    const std::optional<Value> number = parseNumber(word, kind);
    if (number && storeNumber(*number, kind, signless, place))
      return;
    if (number || isDecimal(word))
      reject(line, word,
             fmt::format("does not fit {}; give {}", nameOf(kind), describeRange(kind, signless)));
    if (parseNumber(word, Kind::Complex128))
      reject(line, word,
             fmt::format("is not a real number; give {}", describeRange(kind, signless)));
    if (word.starts_with('[') || word.starts_with('{'))
      reject(line, word,
             "starts a list or JSON, which Lanewise does not read from a file; leave only the "
             "numbers, with white space between them, or save them as a .npy file");
    if (word.find_first_of(",;") != StringRef::npos)
      reject(line, word,
             "is not one number; put white space between numbers, and write each as in 1234.5, "
             "with a point for decimals and no mark for thousands");
    reject(line, word,
           fmt::format("is not a number; leave only numbers such as 2, -0.5 or 1e6, with no "
                       "headings, comments, quotes or units, or for raw elements write raw:@{}",
                       path_));
  }

  StringRef text_;
  std::string_view path_;
  const Destination &destination_;
};

} // namespace

Array parseNumberText(std::string_view text, std::string_view path, const Destination &destination,
                      const Allocator &allocate) {
  return Reader(text, path, destination).read(allocate);
}

} // namespace lanewise
