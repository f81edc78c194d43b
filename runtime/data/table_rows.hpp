// Cuts CSV or TSV text into rows of cells, and finds its separator and its header.
#pragma once

#include "runtime/data/destination.hpp"

#include <llvm/ADT/ArrayRef.h>

namespace lanewise {

struct TableRow {
  /// Without the empty ones at its end.
  [[nodiscard]] std::size_t length() const;

  /// Where it starts.
  std::size_t line = 0;
  /// Without their quotes and the spaces around them.
  std::vector<std::string> cells;
};

class TableRows {
public:
  /// `destination` is for errors.
  TableRows(llvm::StringRef text, const Destination &destination);

  /// Visits each row that has a cell which is not empty.
  void forEach(llvm::function_ref<void(const TableRow &)> visit) const;

  /// Zero if there is only one column.
  [[nodiscard]] char separator() const { return separator_; }
  /// The first few, among which any title and the header are.
  [[nodiscard]] llvm::ArrayRef<TableRow> leading() const { return leading_; }
  /// The last row that is ahead of the data, or null. Only a caller who knows a name can be sure.
  [[nodiscard]] const TableRow *likelyHeader() const;

private:
  llvm::StringRef text_;
  const Destination &destination_;
  std::size_t firstLine_ = 1;
  char separator_ = 0;
  std::vector<TableRow> leading_;
};

} // namespace lanewise
