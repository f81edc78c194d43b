#include "runtime/data/table.hpp"

#include "runtime/data/table_rows.hpp"
#include "runtime/data/written_numbers.hpp"
#include "runtime/values/element_syntax.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace lanewise {
namespace {

using llvm::StringRef;

/// The names of a struct's numbers, such as "x" and "v[0]".
std::vector<std::string> headingsOf(const Element &record) {
  std::vector<std::string> names;
  forEachNumber(record, 1, [&](Kind kind, std::size_t offset) {
    std::string &name = names.emplace_back(pathTo(record, offset).substr(1));
    if (isComplex(kind))
      name.erase(name.rfind('.'));
  });
  return names;
}

/// What the cells show about their decimals: for each `Mark`, the first cell that has it.
struct Evidence {
  struct Witness {
    std::size_t line = 0;
    std::string cell;
  };

  void note(std::size_t line, StringRef cell) {
    const Mark mark = markIn(cell);
    if (!has(mark))
      (*this)[mark] = {line, cell.str()};
    hasSmallWhole |= mark == Mark::None && cell.ltrim("+-").size() <= 3;
    if (mark == Mark::PointOrThousands && cell.ends_with('0') && !padded.line)
      padded = {line, cell.str()};
  }
  Witness &operator[](Mark mark) { return witnesses.at(static_cast<std::size_t>(mark)); }
  bool has(Mark mark) { return (*this)[mark].line != 0; }

  std::array<Witness, 5> witnesses;
  bool hasSmallWhole = false;
  /// Such as 2.500.
  Witness padded;
};

class Reader {
public:
  Reader(StringRef text, const std::optional<std::string> &column, const Destination &destination)
      : destination_(destination), rows_(text, destination), isWhole_(!column) {
    if (rows_.leading().empty()) {
      rows_.forEach([](const TableRow &) {});
      rejectEmpty();
    }
    if (column && destination.element.record)
      rejectArguments("'{}' is an array of structs, each of which takes a row; leave out ':{}'",
                      destination.name, excerpt(*column));
    if (std::size_t number = 0; !column)
      chooseAll();
    else if (StringRef(*column).getAsInteger(10, number) || !chooseNumbered(number))
      chooseNamed(*column);
  }

  Array read() {
    std::size_t count = 0;
    Evidence chosen;
    Evidence others;
    forEachDataRow([&](const TableRow &row) {
      ++count;
      for (const std::size_t column : columns_)
        chosen.note(row.line, row.cells[column]);
      // Other columns only ever break a tie, so a few rows of them will do.
      if (count < 1000)
        for (const std::string &cell : row.cells)
          others.note(row.line, cell);
    });
    if (count == 0)
      rejectEmpty();
    const char decimal = chooseDecimal(chosen, others);
    const Element &element = destination_.element;
    const std::size_t perRow = element.record ? 1 : columns_.size();
    const Array array = destination_.allocate(count * perRow);
    std::byte *next = writableBytes(array);
    std::string room;
    forEachDataRow([&](const TableRow &row) {
      auto column = columns_.begin();
      forEachNumber(element, perRow, [&](Kind kind, std::size_t offset) {
        const std::string &cell = row.cells[*column++];
        if (!destination_.store(row.line, inPlainForm(cell, decimal, room), kind, next + offset))
          destination_.reject(row.line, cell,
                              columns_.size() > 1
                                  ? fmt::format("is not a number; correct it, or name one column, "
                                                "as in @{}:{}",
                                                destination_.path, nameOf(columns_.back()))
                                  : "is not a number; give one without a unit, or remove the row");
      });
      next += perRow * element.size();
    });
    return perRow > 1 ? array.withShape({count, perRow}) : array;
  }

private:
  [[noreturn]] void rejectEmpty() const {
    rejectArguments("{} has no rows of numbers; check what wrote it, or give [] for an empty array",
                    destination_.title());
  }

  [[noreturn]] void reject(const TableRow &row, std::string_view problem) const {
    const char separator = rows_.separator();
    destination_.reject(row.line, llvm::join(row.cells, StringRef(&separator, 1)), problem);
  }

  [[nodiscard]] std::string nameOf(std::size_t column) const {
    return header_ && column < header_->length() && !header_->cells[column].empty()
               ? excerpt(header_->cells[column])
               : std::to_string(column + 1);
  }

  /// Sets `width_` by the header, or else by the first row.
  void takeHeader(const TableRow *header) {
    header_ = header;
    const TableRow &model = header ? *header : rows_.leading().front();
    const auto isData = [&](const TableRow &row) { return row.line > model.line; };
    width_ = model.length();
    // A last column may have no heading, or start with an empty cell.
    if (const auto *next = llvm::find_if(rows_.leading(), isData);
        next != rows_.leading().end() && next->cells.size() == model.cells.size())
      width_ = std::max(width_, next->length());
    room_ = model.cells.size();
  }

  /// A header of one cell above cells with one comma each is one column with decimal commas. Only a
  /// name can tell that from a title above two columns.
  [[nodiscard]] bool mayBeOneColumn() const {
    const auto isSplitNumber = [&](const TableRow &row) {
      return row.line <= header_->line || row.cells.size() == 1 ||
             (row.cells.size() == 2 && markIn(llvm::join(row.cells, ",")) != Mark::None);
    };
    return rows_.separator() == ',' && header_ && header_->cells.size() == 1 &&
           llvm::all_of(rows_.leading(), isSplitNumber);
  }

  /// A lone cell above wider rows is a title.
  void takeLikelyHeader() {
    takeHeader(rows_.likelyHeader());
    if (!header_ || !rows_.separator() || header_->cells.size() > 1 ||
        header_ == &rows_.leading().back())
      return;
    if (mayBeOneColumn())
      reject(header_[1], fmt::format("may be two numbers, or one with a decimal comma; name the "
                                     "column, as in @{}:{}, or give each column a heading",
                                     destination_.path, nameOf(0)));
    firstLine_ = header_[1].line;
    width_ = header_[1].length();
    room_ = header_[1].cells.size();
    header_ = nullptr;
  }

  void chooseAll() {
    takeLikelyHeader();
    const Element &element = destination_.element;
    if (element.record && header_ && chooseFields(element))
      return;
    const TableRow &first = header_ ? *header_ : rows_.leading().front();
    if (header_ && header_->cells.front().empty())
      reject(first, "has no heading for its first column, which may only number the rows; name a "
                    "column, or save the table without its index");
    if (element.record && width_ != countNumbers(element))
      reject(first, fmt::format("has {} cells; give the {} numbers of one {} in each row: {}",
                                width_, countNumbers(element), lanewise::nameOf(element),
                                listFields(*element.record)));
    if (isComplex(element.kind) && width_ > 1)
      reject(first, "may be real and imaginary parts; name a column of numbers such as 1+2j");
    columns_.resize(width_);
    std::iota(columns_.begin(), columns_.end(), 0);
  }

  /// False if the header has none of the fields' names.
  bool chooseFields(const Element &record) {
    std::string lacking;
    for (const std::string &name : headingsOf(record))
      if (const std::optional<std::size_t> column = find(*header_, name))
        columns_.push_back(*column);
      else
        lacking = name;
    if (!columns_.empty() && !lacking.empty())
      reject(*header_, fmt::format("has no column for the field '{}'; add one", lacking));
    return !columns_.empty();
  }

  bool chooseNumbered(std::size_t number) {
    // A larger number may be a heading, such as a year.
    if (number == 0 ||
        llvm::none_of(rows_.leading(), [&](const TableRow &row) { return number <= row.length(); }))
      return false;
    takeLikelyHeader();
    columns_ = {number - 1};
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> find(const TableRow &row, StringRef name) const {
    for (const bool isExact : {true, false}) {
      const auto matches = [&](StringRef cell) {
        return isExact ? cell == name : cell.equals_insensitive(name);
      };
      if (const auto count = llvm::count_if(row.cells, matches); count > 1)
        reject(row, fmt::format("has {} columns called '{}'; give the number of the one you want",
                                count, excerpt(name)));
      if (const auto found = llvm::find_if(row.cells, matches); found != row.cells.end())
        return found - row.cells.begin();
    }
    return std::nullopt;
  }

  void chooseNamed(StringRef name) {
    name = name.trim();
    // A title may be the very name, and the header then has more cells.
    const TableRow *header = nullptr;
    for (const TableRow &row : rows_.leading())
      if (!name.empty() && (!header || row.length() > header->length()) && find(row, name))
        header = &row;
    if (header) {
      takeHeader(header);
      columns_ = {*find(*header, name)};
      joinsCells_ = mayBeOneColumn();
      return;
    }
    header = rows_.likelyHeader();
    std::vector<std::string> headings;
    for (std::size_t column = 0; header && column < std::min<std::size_t>(header->length(), 50);
         ++column)
      headings.push_back(excerpt(header->cells[column]));
    rejectArguments(
        "{} has no column '{}'; {}", destination_.title(), excerpt(name),
        header ? suggest(name, std::vector<std::string_view>(headings.begin(), headings.end()))
               : fmt::format("it has no header, so give a number from 1 to {}",
                             rows_.leading().back().length()));
  }

  void checkShape(const TableRow &row) const {
    if (row.length() > (isWhole_ ? width_ : room_))
      reject(row, fmt::format("has {} cells, and the table has {} columns; put a cell that holds "
                              "the separator in quotes",
                              row.length(), width_));
    if (row.cells.size() < width_)
      reject(row, fmt::format("has {} of the table's {} cells; fill the row in, or remove it",
                              row.cells.size(), width_));
    for (const std::size_t column : columns_)
      if (column >= row.cells.size() || row.cells[column].empty())
        reject(row,
               fmt::format("has no number in the column '{}'; put one there, or remove the row",
                           nameOf(column)));
  }

  void forEachDataRow(llvm::function_ref<void(const TableRow &)> visit) const {
    std::size_t totals = 0;
    std::optional<TableRow> total;
    rows_.forEach([&](const TableRow &row) {
      // Files that were joined repeat their header.
      if (row.line < firstLine_ ||
          (header_ && (row.line <= header_->line || row.cells == header_->cells)))
        return;
      if (joinsCells_) {
        visit({row.line, {llvm::join(row.cells, ",")}});
        return;
      }
      checkShape(row);
      const StringRef label =
          StringRef(*llvm::find_if(row.cells, std::not_fn(&std::string::empty))).rtrim(':');
      const auto isLabel = [&](StringRef word) { return label.equals_insensitive(word); };
      total.reset();
      if (llvm::isAlpha(label.empty() ? ' ' : label.front()) &&
          llvm::any_of(llvm::split("total,totals,grand total,sum,average,mean", ','), isLabel)) {
        total = row;
        ++totals;
      }
      visit(row);
    });
    if (total && totals == 1)
      reject(*total,
             "may sum up the rows above it; remove it, or give it another label if it is data");
  }

  char chooseDecimal(Evidence &chosen, Evidence &others) const {
    const auto refuse = [&](const Evidence::Witness &witness, std::string_view problem) {
      destination_.reject(witness.line, witness.cell, problem);
    };
    if (chosen.has(Mark::Point) && chosen.has(Mark::Comma))
      refuse(chosen[Mark::Comma],
             fmt::format("has a decimal comma, and '{}' on line {} has a point; use one of them",
                         excerpt(chosen[Mark::Point].cell), chosen[Mark::Point].line));
    for (Evidence *evidence : {&chosen, &others})
      if (evidence->has(Mark::Point) != evidence->has(Mark::Comma))
        return evidence->has(Mark::Point) ? '.' : ',';
    constexpr std::string_view unclear = "may have decimals, or be in thousands; write thousands "
                                         "without a mark, or decimals with one digit more";
    if (chosen.has(Mark::CommaOrThousands))
      refuse(chosen[Mark::CommaOrThousands], unclear);
    // Semicolons come from where the point groups thousands. And a program that writes 2.500 for a
    // fraction writes 7.000, not 7.
    if (chosen.has(Mark::PointOrThousands) && rows_.separator() == ';')
      refuse(chosen[Mark::PointOrThousands], unclear);
    if (chosen.padded.line && chosen.hasSmallWhole)
      refuse(chosen.padded, unclear);
    return '.';
  }

  const Destination &destination_;
  const TableRows rows_;
  const bool isWhole_;
  const TableRow *header_ = nullptr;
  std::size_t firstLine_ = 0;
  /// The columns that are in use, and those that a row may have.
  std::size_t width_ = 0;
  std::size_t room_ = 0;
  std::vector<std::size_t> columns_;
  bool joinsCells_ = false;
};

} // namespace

Array parseTable(std::string_view text, const std::optional<std::string> &column,
                 const Destination &destination) {
  return Reader(text, column, destination).read();
}

std::string formatTable(const Array &array, char separator, bool hasHeader) {
  const Element &element = array.element();
  const std::size_t perRow = array.shape().size() > 1 && !element.record ? array.shape().back() : 1;
  const std::size_t rowBytes = perRow * element.size();
  std::string text;
  // No cell needs quotes: each is a number, or a name from C.
  if (element.record && hasHeader)
    text = llvm::join(headingsOf(element), StringRef(&separator, 1)) + '\n';
  for (std::size_t start = 0; start < array.bytes().size(); start += rowBytes) {
    forEachNumber(element, perRow, [&](Kind kind, std::size_t offset) {
      text += formatNumber(loadNumber(kind, &array.bytes()[start + offset]), kind);
      text += separator;
    });
    text.back() = '\n';
  }
  return text;
}

} // namespace lanewise
