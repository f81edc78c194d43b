#include "cli/repl/arrays.hpp"

#include "cli/plot.hpp"
#include "cli/repl/variables.hpp"
#include "cli/terminal.hpp"
#include "runtime/data/data_file.hpp"
#include "runtime/values/element_syntax.hpp"
#include "support/dimensions.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace lanewise::cli::repl {
namespace {

using llvm::StringRef;

/// Some of an array's elements.
struct Selection {
  /// Each is the first of `run` elements in a row.
  std::vector<std::size_t> starts{0};
  std::size_t run = 0;
  /// Empty for one element.
  std::vector<std::size_t> shape;
};

std::vector<StringRef> indicesIn(StringRef part) {
  std::vector<StringRef> indices;
  for (StringRef rest = splitName(part).second; !rest.empty(); rest = rest.ltrim()) {
    if (!rest.consume_front("[") || !rest.contains(']'))
      rejectArguments("'{}' is not a part of an array; write x[2], x[2:5] or m[1][2]",
                      excerpt(part));
    StringRef inside;
    std::tie(inside, rest) = rest.split(']');
    llvm::append_range(indices, splitOutside(inside, ","));
  }
  return indices;
}

/// As in Python, a negative one counts from the end.
std::size_t positionOf(StringRef index, std::size_t length, bool isBound, StringRef part) {
  std::int64_t number = 0;
  if (index.trim().getAsInteger(10, number))
    rejectArguments("'{}' in {} is not an index; give a whole number, or FIRST:END", excerpt(index),
                    excerpt(part));
  const auto size = static_cast<std::int64_t>(length);
  number += number < 0 ? size : 0;
  if (!isBound && (number < 0 || number >= size))
    rejectArguments("{} is out of range, since the length there is {}; count from 0", excerpt(part),
                    length);
  return std::clamp<std::int64_t>(number, 0, size);
}

Selection select(const Array &array, StringRef part) {
  const std::vector<std::size_t> shape = dimensionsOf(array);
  const std::vector<StringRef> indices = indicesIn(part);
  if (indices.size() > shape.size())
    rejectArguments("{} has {} indices, and the array has {}; give fewer", excerpt(part),
                    indices.size(), countOf(shape.size(), "dimension"));
  Selection selection;
  std::size_t count = 1;
  for (const auto [axis, index] : llvm::enumerate(indices)) {
    // What the axis before has chosen becomes one run for each of its positions.
    const std::size_t outer = productOf(std::span(shape).subspan(axis));
    std::vector<std::size_t> starts;
    const bool isRange = index.contains(':');
    const auto [from, to] = index.split(':');
    const std::size_t first =
        isRange && from.trim().empty() ? 0 : positionOf(from, shape[axis], isRange, part);
    std::size_t end = first + 1;
    if (isRange)
      end = std::max(first,
                     to.trim().empty() ? shape[axis] : positionOf(to, shape[axis], true, part));
    const std::size_t inner = productOf(std::span(shape).subspan(axis + 1));
    for (const std::size_t start : selection.starts)
      for (std::size_t row = 0; row < count; ++row)
        starts.push_back(start + row * outer + first * inner);
    count = end - first;
    selection.starts = std::move(starts);
    selection.run = count * inner;
    if (isRange)
      selection.shape.push_back(count);
  }
  llvm::append_range(selection.shape, llvm::drop_begin(shape, indices.size()));
  return selection;
}

Array arrayIn(StringRef words, const Workspace &workspace) {
  const std::optional<Variable> part = partIn(words, workspace);
  if (part && !std::holds_alternative<Array>(part->value))
    rejectArguments("{} is one number; give an array", excerpt(words));
  return part ? std::get<Array>(part->value) : elementsOf(words, workspace);
}

} // namespace

bool namesVariable(StringRef text, const Workspace &workspace) {
  const auto [name, rest] = splitName(text);
  return workspace.variables.contains(std::string_view(name)) && !rest.starts_with('(') &&
         !rest.starts_with(':');
}

std::optional<Variable> partIn(StringRef text, const Workspace &workspace) {
  const auto [name, rest] = splitName(text);
  if (name.empty() || !rest.starts_with('['))
    return std::nullopt;
  const Array array = elementsOf(name, workspace);
  const auto [starts, run, shape] = select(array, text);
  if (shape.empty() && !array.element().record)
    return Variable{{}, elementAt(array, starts.front()), array.kind()};
  const Array part = Array::zeros(array.element(), starts.size() * run);
  const std::size_t size = array.element().size();
  for (const auto [position, start] : llvm::enumerate(starts))
    std::memcpy(writableBytes(part) + position * run * size, array.bytes().data() + start * size,
                run * size);
  return Variable{{}, shape.size() > 1 ? part.withShape(shape) : part, array.kind()};
}

void assignPart(StringRef part, StringRef text, Workspace &workspace) {
  const StringRef name = splitName(part).first;
  const Array original = elementsOf(name, workspace);
  // Earlier states still hold the original.
  const Array array = copyAs(original, original.element(), name);
  const auto [starts, run, shape] = select(array, part);
  const std::optional<NestedItems> values = nestedItemsOf(text);
  if (!values || (!values->shape.empty() && values->items.size() != starts.size() * run))
    rejectArguments("{} has {}; give one value, or a list of as many", excerpt(part),
                    countOf(starts.size() * run, "element"));
  const ElementSyntax syntax{fmt::format("bad value for {}", excerpt(part))};
  const std::size_t size = array.element().size();
  std::size_t next = 0;
  for (const std::size_t start : starts)
    for (std::byte *place = writableBytes(array) + start * size, *end = place + run * size;
         place != end; place += size) {
      std::fill_n(place, size, std::byte{});
      syntax.read(values->items[next++ % values->items.size()], array.element(), place);
    }
  workspace.variables.at(name.str()) = {{}, array, array.kind()};
}

void plotVariable(StringRef words, const Workspace &workspace) {
  if (words.empty())
    rejectArguments("no array is named; write :plot NAME");
  printTo(stdout, plotOf(arrayIn(words, workspace)));
}

void saveVariable(StringRef words, const std::string &path, const Workspace &workspace) {
  const Array array = arrayIn(words, workspace);
  saveArray(path, array, workspace.sampleRate);
  fmt::print("Saved {} to {}.\n", countOf(array.size(), "element"), printable(path));
}

} // namespace lanewise::cli::repl
