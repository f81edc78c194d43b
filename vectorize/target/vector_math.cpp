#include "vectorize/target/vector_math.hpp"

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>

#include <array>

using namespace llvm;

namespace lanewise::vectorize {

// sincos is left out: its vector form returns through vectors of pointers.
constexpr auto functions = std::to_array<StringRef>(
    {"acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
     "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
     "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"});

StringRef mathFunctionOf(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  const bool isFloat = call.getType()->isFloatTy();
  if (!callee || !callee->isDeclaration() || !(isFloat || call.getType()->isDoubleTy()) ||
      any_of(call.args(),
             [&](const Use &argument) { return argument->getType() != call.getType(); }))
    return {};
  StringRef name = callee->getName();
  if (callee->getIntrinsicID())
    name = Intrinsic::getBaseName(callee->getIntrinsicID()).split('.').second;
  else if (call.isNoBuiltin() || (isFloat && !name.consume_back("f")))
    return {};
  const auto *found = find(functions, name);
  const unsigned arity = is_contained({"atan2", "hypot", "pow"}, name) ? 2 : 1;
  return found != functions.end() && call.arg_size() == arity ? *found : StringRef();
}

std::string vectorMathSymbol(StringRef function, const CallBase &call, unsigned bits) {
  // The ABI's letters for SSE, AVX2 and AVX-512.
  constexpr std::array levels{'b', 'd', 'e'};
  return ("_ZGV" + Twine(levels[Log2_32(bits / TargetDescription::blockBits)]) + "N" +
          Twine(bits / call.getType()->getScalarSizeInBits()) + std::string(call.arg_size(), 'v') +
          "_" + function + (call.getType()->isFloatTy() ? "f" : ""))
      .str();
}

} // namespace lanewise::vectorize
