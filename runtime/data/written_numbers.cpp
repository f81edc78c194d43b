#include "runtime/data/written_numbers.hpp"

#include "support/number_syntax.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace lanewise {
namespace {

using llvm::StringRef;

constexpr StringRef minusSign = "\u2212";

StringRef withoutSign(StringRef cell) {
  return cell.consume_front(minusSign)
             ? cell
             : cell.drop_front(cell.starts_with('-') || cell.starts_with('+'));
}

/// Digits, or groups of three with one kind of mark between them. `digits` gets those alone.
bool isWholePart(StringRef text, char decimal, std::string *digits = nullptr) {
  const StringRef first = text.take_while(llvm::isDigit);
  text = text.drop_front(first.size());
  if (digits)
    *digits += first;
  if (text.empty())
    return true;
  // No-break spaces, and apostrophes as in Switzerland.
  const std::array<StringRef, 6> marks{
      decimal == '.' ? "," : ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
  const auto *mark = llvm::find_if(marks, [&](StringRef each) { return text.starts_with(each); });
  if (mark == marks.end() || first.empty() || first.size() > 3 || first.front() == '0')
    return false;
  for (; text.consume_front(*mark); text = text.drop_front(3)) {
    if (text.take_while(llvm::isDigit).size() != 3)
      return false;
    if (digits)
      *digits += text.take_front(3);
  }
  return text.empty();
}

/// Digits, and perhaps an exponent.
bool isFraction(StringRef text) {
  text = text.drop_while(llvm::isDigit);
  if (!text.consume_front_insensitive("e"))
    return text.empty();
  text = withoutSign(text);
  return !text.empty() && llvm::all_of(text, llvm::isDigit);
}

bool isWrittenWith(StringRef cell, char decimal) {
  const auto [whole, fraction] = cell.split(decimal);
  return isWholePart(whole, decimal) && isFraction(fraction) && llvm::any_of(cell, llvm::isDigit);
}

} // namespace

Mark markIn(StringRef cell) {
  const bool hasPoint = cell.contains('.');
  if (!hasPoint && !cell.contains(','))
    return Mark::None;
  cell = withoutSign(cell);
  const bool suitsPoint = isWrittenWith(cell, '.');
  if (isWrittenWith(cell, ',')) {
    if (!suitsPoint)
      return Mark::Comma;
    return hasPoint ? Mark::PointOrThousands : Mark::CommaOrThousands;
  }
  return suitsPoint ? Mark::Point : Mark::None;
}

StringRef inPlainForm(StringRef cell, char decimal, std::string &room) {
  const auto isPlain = [&](char each) {
    return llvm::isDigit(each) || each == '-' || (each == '.' && decimal == '.');
  };
  if (llvm::all_of(cell, isPlain))
    return cell;
  const StringRef bare = withoutSign(cell);
  room = bare.size() < cell.size() && cell.front() != '+' ? "-" : "";
  const auto [whole, fraction] = bare.split(decimal);
  if (!isWrittenWith(bare, decimal))
    return cell;
  isWholePart(whole, decimal, &room);
  if (whole.size() < bare.size())
    room.append(".").append(fraction);
  return room;
}

bool looksLikeData(StringRef cell) {
  const auto isWord = [&](StringRef word) { return cell.equals_insensitive(word); };
  if (llvm::any_of(llvm::split("na n/a null none nil - -- ? . missing", ' '), isWord) ||
      (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?') || isWord("#N/A"))) ||
      parseNumber(cell, Kind::Complex128))
    return true;
  for (const StringRef lead : {"(", "<", ">", "$", "\u20ac", "\u00a3", "\u00a5", "'"})
    cell.consume_front(lead);
  cell = withoutSign(cell.ltrim()).ltrim("$.,");
  return !cell.empty() && llvm::isDigit(cell.front());
}

} // namespace lanewise
