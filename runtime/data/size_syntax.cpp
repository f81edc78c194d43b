#include "runtime/data/size_syntax.hpp"

#include "jit/extent.hpp"
#include "support/number.hpp"
#include "support/number_syntax.hpp"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace lanewise {
namespace {

using llvm::StringRef;
using Op = jit::Extent::Op;

struct Operator {
  StringRef sign;
  Op op;
  unsigned level;
};

constexpr auto operators = std::to_array<Operator>({{"<<", Op::ShiftLeft, 0},
                                                    {">>", Op::ShiftRight, 0},
                                                    {"+", Op::Add, 1},
                                                    {"-", Op::Subtract, 1},
                                                    {"*", Op::Multiply, 2},
                                                    {"/", Op::Divide, 2},
                                                    {"%", Op::Remainder, 2}});

struct Reader {
  /// Takes operands that are joined by operators of this level or above.
  bool read(unsigned level, unsigned depth) {
    if (!readOperand(depth))
      return false;
    while (true) {
      text = text.ltrim();
      const auto *next = llvm::find_if(
          operators, [&](const Operator &each) { return text.starts_with(each.sign); });
      if (next == operators.end() || next->level < level)
        return true;
      text = text.drop_front(next->sign.size());
      if (!read(next->level + 1, depth))
        return false;
      extent.steps.push_back({next->op});
    }
  }

  bool readOperand(unsigned depth) {
    constexpr unsigned deepest = 32;
    text = text.ltrim();
    if (text.consume_front("("))
      return depth < deepest && read(0, depth + 1) && text.consume_front(")");
    const StringRef word = text.take_while(
        [](char each) { return llvm::isAlnum(each) || each == '_' || each == '.'; });
    text = text.drop_front(word.size());
    const auto named = numbers.find(std::string_view(word));
    const std::optional<Value> number =
        named != numbers.end() ? named->second : parseNumber(word, Kind::Int64);
    extent.steps.push_back({Op::Constant});
    return number && storeNumber(*number, Kind::Int64, false, &extent.steps.back().operand);
  }

  StringRef text;
  const Arguments &numbers;
  jit::Extent extent;
};

} // namespace

std::optional<std::int64_t> evaluateSize(StringRef text, const Arguments &numbers) {
  Reader reader{text, numbers, {}};
  return reader.read(0, 0) && reader.text.empty() ? reader.extent.evaluate({}) : std::nullopt;
}

} // namespace lanewise
