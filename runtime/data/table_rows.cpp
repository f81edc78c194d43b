#include "runtime/data/table_rows.hpp"

#include "runtime/data/written_numbers.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <csv.h>
#include <map>

namespace lanewise {
namespace {

using llvm::StringRef;

constexpr std::size_t leadingRows = 200;
constexpr std::size_t maxColumns = std::size_t{1} << 20;

struct Fault {
  std::size_t line;
  StringRef text;
  const char *problem;
};

/// libcsv's callbacks only gather, so that nothing is thrown through it.
struct Gathering {
  TableRow row;
  std::size_t count = 0;
  bool isWhole = false;

  static void takeCell(void *bytes, std::size_t size, void *self) noexcept {
    auto &[row, count, isWhole] = *static_cast<Gathering *>(self);
    if (++count > maxColumns)
      return;
    row.cells.resize(std::max(row.cells.size(), count));
    row.cells[count - 1] = StringRef(static_cast<const char *>(bytes), size).trim();
  }
  static void endRow(int /*ending*/, void *self) noexcept {
    static_cast<Gathering *>(self)->isWhole = true;
  }
};

/// Visits rows while `visit` returns true.
std::optional<Fault> split(StringRef text, std::size_t line, char separator,
                           llvm::function_ref<bool(const TableRow &)> visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT);
  const llvm::scope_exit release([&] { csv_free(&parser); });
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char each) -> int { return each == ' '; });
  Gathering found;
  const auto feed = [&](StringRef bytes) {
    // The buffer would grow by 128 bytes at a time.
    csv_set_blk_size(&parser, std::max<std::size_t>(csv_get_buffer_size(&parser), 128));
    return csv_parse(&parser, bytes.data(), bytes.size(), Gathering::takeCell, Gathering::endRow,
                     &found) == bytes.size();
  };
  StringRef first;
  for (; !text.empty(); ++line) {
    const StringRef bytes = takeLine(text);
    if (first.empty()) {
      // Comments come from programs, and empty lines from people.
      if (bytes.ltrim(' ').empty() || bytes.starts_with("# "))
        continue;
      first = bytes;
      found.row.line = line;
    }
    for (StringRef rest = bytes; !rest.empty(); rest = rest.substr(1 << 16))
      if (!feed(rest.take_front(1 << 16)))
        return Fault{line, bytes,
                     "has a stray quote; put that cell in quotes, and double those in it"};
    feed("\n");
    if (found.count > maxColumns)
      return Fault{line, bytes,
                   "has more than the limit of 1,048,576 cells; use a .txt or .npy file"};
    if (!std::exchange(found.isWhole, false))
      continue;
    first = {};
    found.row.cells.resize(std::exchange(found.count, 0));
    if (found.row.length() != 0 && !visit(found.row))
      return std::nullopt;
  }
  if (!first.empty())
    return Fault{found.row.line, first, "has a quote that is never closed; close it"};
  return std::nullopt;
}

/// The share of the rows that have the commonest number of cells, or 0 if that is one.
double regularity(llvm::ArrayRef<TableRow> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const TableRow &row : rows)
    ++counts[row.cells.size()];
  // Titles come first, so the last row breaks a tie.
  const auto commonest = std::ranges::max_element(counts, {}, [&](const auto &entry) {
    return std::pair(entry.second, entry.first == rows.back().cells.size());
  });
  return rows.empty() || commonest->first == 1 ? 0 : 1.0 * commonest->second / rows.size();
}

std::size_t filled(const TableRow &row) {
  return llvm::count_if(row.cells, [](const std::string &cell) { return !cell.empty(); });
}

bool holdsData(const TableRow &row) {
  return llvm::any_of(row.cells, [](const std::string &cell) { return looksLikeData(cell); });
}

} // namespace

std::size_t TableRow::length() const {
  std::size_t length = cells.size();
  while (length > 0 && cells[length - 1].empty())
    --length;
  return length;
}

TableRows::TableRows(StringRef text, const Destination &destination)
    : text_(text), destination_(destination) {
  const auto sample = [&](char separator) {
    std::vector<TableRow> rows;
    std::size_t cells = 0;
    const bool fails =
        split(text_, firstLine_, separator, [&](const TableRow &row) {
          rows.push_back(row);
          cells += row.cells.size();
          return rows.size() < leadingRows && (cells < maxColumns || rows.size() < 3);
        }).has_value();
    return std::pair(std::move(rows), fails);
  };
  // Excel may name the separator.
  StringRef rest = text;
  if (StringRef first = takeLine(rest).trim('"');
      first.consume_front("sep=") && first.size() == 1) {
    text_ = rest;
    firstLine_ = 2;
    separator_ = first.front();
  }
  // A comma is last, since it may also be a part of every number.
  double best = 0;
  for (const char separator : StringRef(separator_ ? "" : "\t;|,")) {
    const auto [rows, fails] = sample(separator);
    const double score = regularity(rows) / (fails ? 2 : 1);
    if (score > best)
      std::tie(best, separator_) = std::pair(score, separator);
  }
  leading_ = sample(separator_).first;
}

void TableRows::forEach(llvm::function_ref<void(const TableRow &)> visit) const {
  const std::optional<Fault> fault = split(text_, firstLine_, separator_, [&](const TableRow &row) {
    visit(row);
    return true;
  });
  if (fault)
    destination_.reject(fault->line, fault->text, fault->problem);
}

const TableRow *TableRows::likelyHeader() const {
  // A title may hold a number or a date, but fills fewer cells than the header below it.
  constexpr std::size_t longestTitle = 20;
  const TableRow *header = nullptr;
  std::size_t fullestData = 0;
  for (const TableRow &row : leading().take_front(longestTitle))
    if (holdsData(row))
      fullestData = std::max(fullestData, filled(row));
    else if (filled(row) > fullestData && (!header || filled(row) >= filled(*header)))
      header = &row;
  return header;
}

} // namespace lanewise
