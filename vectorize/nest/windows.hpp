// Runs a few columns of a row at once, with the elements that they share in registers.
#pragma once

#include "vectorize/nest/writer.hpp"

#include <set>

namespace lanewise::vectorize::nest {

/// A *block* is so many iterations of an innermost loop. It loads each element once, ahead of all
/// its stores. What the next block uses too is handed to it as a variable, beside the loop's phis.
class Windows {
public:
  /// Nothing unless each statement walks along its row, one element at a time.
  static std::optional<Windows> of(Nest &nest, Recipe *loop, unsigned columns);

  /// Whether they are one walk, at a constant distance.
  bool share(const Recipe *first, const Recipe *second) const {
    return places_.at(first).window == places_.at(second).window;
  }
  /// Whether an iteration reads what an earlier one has computed.
  bool isRecurrent() const;
  /// What a block takes from the one before.
  Recipes variables() const;

  // Each takes the loop's counter at the start of a block.

  /// Gives the variables their values for the first block.
  void start(Writer &out, Recipe *first) const;
  void writeBlock(Writer &out, Recipe *first) const;
  /// Stores what the last block has left to the next, so that the loop itself can go on.
  void flush(Writer &out, Recipe *first) const;

private:
  /// Its *cells* are its elements, counted from that of its first access in a block's first column.
  struct Window {
    Recipe *load;
    Recipe *store;
    /// The cells that a block reads before it writes them, and those that it writes.
    std::set<std::int64_t> read;
    std::set<std::int64_t> written;
    std::map<std::int64_t, Recipe *> variables;
  };
  struct Place {
    size_t window;
    std::int64_t cell;
  };

  Windows(Recipe *loop, std::int64_t columns) : loop_(loop), columns_(columns) {}
  bool add(Nest &nest, Recipe *access);
  void findCells(Plan &plan);
  /// Whether the next block writes the cell again.
  bool isOverwritten(const Window &window, std::int64_t cell) const {
    return window.written.contains(cell) && window.written.contains(cell - columns_);
  }
  Recipe *load(Writer &out, const Window &window, Recipe *first, std::int64_t cell) const;
  void store(Writer &out, const Window &window, Recipe *first, std::int64_t cell,
             Recipe *value) const;

  Recipe *loop_;
  std::int64_t columns_;
  std::vector<Window> windows_;
  llvm::DenseMap<const Recipe *, Place> places_;
};

} // namespace lanewise::vectorize::nest
