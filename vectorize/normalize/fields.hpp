// Recognizes the copies of one computation in a body that was unrolled. Copy f, or field f, is what
// the first would compute a fraction f / count of an iteration later.
#pragma once

#include "vectorize/normalize/lines.hpp"

#include <llvm/ADT/MapVector.h>

namespace lanewise::vectorize {

class Fields {
public:
  /// One value for each field.
  using Tuple = llvm::SmallVector<llvm::Value *, 8>;

  Fields(const Body &body, Lines &lines, unsigned count)
      : body_(body), lines_(lines), count_(count) {}

  /// Declares the values that a phi has at the start of each field.
  void bind(const Tuple &states) { states_[states.front()] = states; }
  /// Whether each member is the first one, moved on to its own field.
  bool areAlike(const Tuple &tuple);
  /// Sorts the values into tuples that are alike. Nothing if any is left over.
  std::optional<llvm::SmallVector<Tuple>> group(llvm::SmallVector<llvm::Value *> values);

  /// Records a tuple that is alike, and those that it is computed from. False if that gives a value
  /// two counterparts in one field.
  [[nodiscard]] bool collect(const Tuple &tuple);
  /// The recorded tuples, by their first members.
  const llvm::MapVector<llvm::Value *, Tuple> &tuples() const { return tuples_; }

  /// The line on which the first field's value and all its counterparts lie.
  std::optional<Line> rolledLineOf(llvm::Value *first);

private:
  enum class Match : std::uint8_t { None, Leaf, Straight, Swapped };

  Match match(llvm::Value *first, llvm::Value *other, unsigned field);
  Match compare(llvm::Value *first, llvm::Value *other, unsigned field);

  const Body &body_;
  Lines &lines_;
  unsigned count_;
  llvm::MapVector<llvm::Value *, Tuple> tuples_;
  llvm::DenseMap<llvm::Value *, Tuple> states_;
  llvm::DenseMap<std::tuple<llvm::Value *, llvm::Value *, unsigned>, Match> matches_;
};

} // namespace lanewise::vectorize
