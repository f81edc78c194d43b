#include "runtime/data/number_text.hpp"

#include "runtime/data/written_numbers.hpp"
#include "support/element.hpp"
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
    const StringRef row = takeLine(text);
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

class Reader {
public:
  Reader(StringRef text, const Destination &destination) : text_(text), destination_(destination) {}

  [[nodiscard]] Array read() const {
    const auto isControl = [](unsigned char byte) { return byte < ' ' && !llvm::isSpace(byte); };
    if (llvm::any_of(text_, isControl))
      rejectArguments("{0} is not numbers as text; if it holds raw {1} elements and no header, "
                      "write raw:@{2}, and if not, save its numbers as a .npy file",
                      destination_.title(), nameOf(destination_.element), destination_.path);
    const Layout layout = survey();
    if (layout.words == 0)
      rejectArguments("{} has no numbers; check what wrote it, or give [] for an empty array",
                      destination_.title());
    Array array = destination_.element.record ? readRecords(layout) : readNumbers(layout);
    // Rows may differ in length, but an empty cell would shift all that follows it.
    if (const auto &row = layout.gappiest; row && row->words < layout.widest)
      destination_.reject(row->line, row->text,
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

  [[nodiscard]] Array readNumbers(const Layout &layout) const {
    const Kind kind = destination_.element.kind;
    Array array = destination_.allocate(layout.words);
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
          destination_.title());
    return array;
  }

  [[nodiscard]] Array readRecords(const Layout &layout) const {
    const Element &element = destination_.element;
    const std::size_t columns = countNumbers(element);
    forEachRow(text_, [&](std::size_t line, StringRef row) {
      if (const std::size_t words = countWords(row); words != columns)
        destination_.reject(
            line, row,
            fmt::format("has {} word{}; give the {} numbers of one {} on each line, with white "
                        "space between them: {}",
                        words, words == 1 ? "" : "s", columns, nameOf(element),
                        listFields(*element.record)));
    });
    Array array = destination_.allocate(layout.words / columns);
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
        else if (markIn(word) != Mark::PointOrThousands)
          isDecimalPoint = true;
        else if (word.back() == '0')
          padded.try_emplace(column, Row{line, word, 1});
      }
    });
    for (const auto &[column, cell] : padded)
      if (!isDecimalPoint && hasWhole[column])
        destination_.reject(
            cell.line, cell.text,
            "may be in thousands, as it stands among whole numbers; write thousands without a "
            "point, or a fraction without its final zeros");
  }

  void store(std::size_t line, StringRef word, Kind kind, std::byte *place) const {
    if (destination_.store(line, word, kind, place))
      return;
    if (word.starts_with('[') || word.starts_with('{'))
      destination_.reject(
          line, word,
          "starts a list or JSON; end the file's name in .json, or leave only the numbers, with "
          "white space between them");
    if (word.find_first_of(",;") != StringRef::npos)
      destination_.reject(
          line, word,
          "is not one number; put white space between numbers, and write each as in 1234.5, "
          "with a point for decimals and no mark for thousands, or end a table's name in .csv");
    destination_.reject(
        line, word,
        fmt::format("is not a number; leave only numbers such as 2, -0.5 or 1e6, with no "
                    "headings, comments, quotes or units, or for raw elements write raw:@{}",
                    destination_.path));
  }

  StringRef text_;
  const Destination &destination_;
};

} // namespace

Array parseNumberText(std::string_view text, const Destination &destination) {
  return Reader(text, destination).read();
}

} // namespace lanewise
