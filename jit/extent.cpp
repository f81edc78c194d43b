#include "jit/extent.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/CheckedArithmetic.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace lanewise::jit {
namespace {

using Op = Extent::Op;
using Number = std::optional<std::int64_t>;

Number apply(Op op, std::int64_t a, std::int64_t b) {
  const bool divides = b != 0 && (b != -1 || a != std::numeric_limits<std::int64_t>::min());
  const bool shifts = b >= 0 && b < 63;
  switch (op) {
  case Op::Add:
    return llvm::checkedAdd(a, b);
  case Op::Subtract:
    return llvm::checkedSub(a, b);
  case Op::Multiply:
    return llvm::checkedMul(a, b);
  case Op::Divide:
    return divides ? Number(a / b) : std::nullopt;
  case Op::Remainder:
    return divides ? Number(a % b) : std::nullopt;
  case Op::ShiftLeft:
    return shifts ? llvm::checkedMul(a, std::int64_t{1} << b) : std::nullopt;
  case Op::ShiftRight:
    return shifts ? Number(a >> b) : std::nullopt;
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Less:
    return a < b;
  case Op::LessOrEqual:
    return a <= b;
  case Op::Equal:
    return a == b;
  default:
    return std::nullopt;
  }
}

} // namespace

bool Extent::uses(std::size_t parameter) const {
  return std::ranges::any_of(steps, [&](const Step &step) {
    return step.op == Op::Parameter && std::cmp_equal(step.operand, parameter);
  });
}

Number Extent::evaluate(std::span<const Number> parameters) const {
  llvm::SmallVector<Number> stack;
  for (const auto [op, operand] : steps) {
    if (op == Op::Constant) {
      stack.emplace_back(operand);
    } else if (op == Op::Parameter) {
      stack.push_back(parameters[operand]);
    } else {
      const Number right = stack.pop_back_val();
      const Number left = stack.pop_back_val();
      if (op != Op::Select)
        stack.push_back(left && right ? apply(op, *left, *right) : std::nullopt);
      else if (Number &condition = stack.back())
        condition = *condition ? left : right;
    }
  }
  return stack.empty() ? std::nullopt : stack.back();
}

} // namespace lanewise::jit
