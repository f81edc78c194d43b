#include "cli/plot.hpp"

#include "support/element.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lanewise::cli {
namespace {

/// In characters, so that a plot and its labels fit 80 columns.
constexpr std::size_t width = 64;
constexpr std::size_t height = 12;

/// Of the finite numbers.
struct Range {
  void add(double value) {
    if (!std::isfinite(value))
      return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] bool isEmpty() const { return low > high; }
  /// Which of `count` steps a value is on. Halves cannot overflow.
  [[nodiscard]] std::size_t stepOf(double value, std::size_t count) const {
    return high > low ? std::lround((value / 2 - low / 2) / (high / 2 - low / 2) * (count - 1))
                      : count / 2;
  }

  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

double numberAt(const Array &array, std::size_t index) {
  std::complex<double> number;
  std::ignore = storeNumber(elementAt(array, index), Kind::Complex128, false, &number);
  return isComplex(array.kind()) ? std::abs(number) : number.real();
}

/// Each column of dots spans the values that fall in it, so that no peak is lost.
std::string curveOf(const Array &array, std::size_t first, std::size_t stride) {
  const std::size_t count = array.size() / stride;
  std::vector<Range> columns(2 * width);
  Range whole;
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const double value = numberAt(array, first + index * stride);
    skipped += !std::isfinite(value);
    whole.add(value);
    const std::size_t start = index * columns.size() / count;
    for (std::size_t x = start; x < std::max(start + 1, (index + 1) * columns.size() / count); ++x)
      columns[x].add(value);
  }
  // A character of Braille is two columns of four dots.
  constexpr std::array<std::array<unsigned, 4>, 2> dots{{{1, 2, 4, 64}, {8, 16, 32, 128}}};
  std::array<std::array<unsigned, width>, height> cells{};
  for (std::size_t x = 0; x < columns.size(); ++x) {
    if (columns[x].isEmpty())
      continue;
    for (std::size_t level = whole.stepOf(columns[x].low, 4 * height);
         level <= whole.stepOf(columns[x].high, 4 * height); ++level) {
      const std::size_t y = 4 * height - 1 - level;
      cells.at(y / 4).at(x / 2) |= dots.at(x % 2).at(y % 4);
    }
  }
  std::string text;
  for (std::size_t row = 0; row < height && !whole.isEmpty(); ++row) {
    const bool hasLabel = row == 0 || row + 1 == height;
    text += hasLabel ? fmt::format("{:>13.6g} ┤", row == 0 ? whole.high : whole.low)
                     : fmt::format("{:13} │", "");
    for (const unsigned cell : cells.at(row))
      text += {'\xe2', static_cast<char>(0xa0 | cell >> 6), static_cast<char>(0x80 | (cell & 63))};
    text += '\n';
  }
  text += fmt::format("{:15}0{:>{}}\n", "", count - 1, width - 1);
  return text + (skipped ? fmt::format("Not finite, and so left out: {}\n", skipped) : "");
}

std::string shadesOf(const Array &array, std::size_t rows, std::size_t columns) {
  constexpr std::string_view shades = " .:-=+*#%@";
  const std::size_t across = std::min(columns, width);
  // A character is twice as high as it is wide.
  const std::size_t down =
      std::clamp<std::size_t>(rows * across / columns / 2, std::min<std::size_t>(rows, 8), 32);
  std::vector<Range> cells(across * down);
  Range whole;
  for (std::size_t index = 0; index < array.size(); ++index) {
    const double value = numberAt(array, index);
    whole.add(value);
    cells[index / columns * down / rows * across + index % columns * across / columns].add(value);
  }
  std::string text;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Range &cell = cells[index];
    text +=
        cell.isEmpty() ? '?' : shades[whole.stepOf(cell.low / 2 + cell.high / 2, shades.size())];
    text += (index + 1) % across == 0 ? "\n" : "";
  }
  return text + fmt::format("{} x {}, from ' ' for {:.6g} to '@' for {:.6g}\n", rows, columns,
                            whole.low, whole.high);
}

} // namespace

std::string plotOf(const Array &array) {
  if (array.element().record || array.size() == 0)
    rejectArguments("there is nothing to plot in {}; give an array of numbers",
                    array.size() ? "structs" : "an empty array");
  constexpr std::size_t mostCurves = 4;
  const std::size_t columns = array.shape().size() > 1 ? array.shape().back() : 1;
  if (columns > mostCurves && columns < array.size())
    return shadesOf(array, array.size() / columns, columns);
  if (columns == 1 || columns == array.size())
    return curveOf(array, 0, 1);
  std::string text;
  for (std::size_t column = 0; column < columns; ++column)
    text += fmt::format("Column {}\n{}", column, curveOf(array, column, columns));
  return text;
}

} // namespace lanewise::cli
