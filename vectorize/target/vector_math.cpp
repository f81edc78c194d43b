#include "vectorize/target/vector_math.hpp"

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>

#include <array>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace lanewise::vectorize {

namespace {

struct Row {
  StringRef name;
  /// Of Lanewise's own form, if it has one.
  int operations = 0;
};

// sincos is left out: its vector form returns through vectors of pointers.
constexpr auto rows = std::to_array<Row>(
    {{"acos", 40},  {"acosh"},     {"asin", 40}, {"asinh"},     {"atan", 50},  {"atan2", 60},
     {"atanh"},     {"cbrt", 40},  {"cos", 40},  {"cosh", 40},  {"erf", 60},   {"erfc"},
     {"exp", 18},   {"exp10"},     {"exp2", 18}, {"expm1", 45}, {"hypot", 45}, {"log", 28},
     {"log10", 30}, {"log1p", 40}, {"log2", 30}, {"pow", 80},   {"sin", 40},   {"sinh", 40},
     {"tan", 65},   {"tanh", 55}});

constexpr StringRef ownPrefix = "lanewise.math.";

const Row *rowOf(StringRef name) {
  const auto *found = std::ranges::find(rows, name, &Row::name);
  return found == rows.end() ? nullptr : found;
}

} // namespace

std::string ownMathSymbol(StringRef function, const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return (ownPrefix + function + "." +
          (vector ? "v" + std::to_string(vector->getNumElements()) : "") + "f" +
          Twine(type->getScalarSizeInBits()))
      .str();
}

StringRef ownMathFunctionOf(const Function &function) {
  StringRef name = function.getName();
  if (!function.isDeclaration() || !name.consume_front(ownPrefix))
    return {};
  const Row *row = rowOf(name.split('.').first);
  Type *type = function.getReturnType();
  const bool fits = row && row->operations > 0 &&
                    (type->getScalarType()->isFloatTy() || type->getScalarType()->isDoubleTy()) &&
                    function.getFunctionType()->params() ==
                        ArrayRef(SmallVector<Type *, 2>(arityOfMath(row->name), type));
  return fits ? row->name : StringRef();
}

int operationsOfOwnMath(StringRef function) {
  const Row *row = rowOf(function);
  return row ? row->operations : 0;
}

unsigned arityOfMath(StringRef function) {
  return is_contained({"atan2", "hypot", "pow"}, function) ? 2 : 1;
}

StringRef mathFunctionOf(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  const bool isFloat = call.getType()->isFloatTy();
  if (!callee || !callee->isDeclaration() || !(isFloat || call.getType()->isDoubleTy()) ||
      any_of(call.args(),
             [&](const Use &argument) { return argument->getType() != call.getType(); }))
    return {};
  if (const StringRef own = ownMathFunctionOf(*callee); !own.empty())
    return own;
  StringRef name = callee->getName();
  if (callee->getIntrinsicID())
    name = Intrinsic::getBaseName(callee->getIntrinsicID()).split('.').second;
  else if (call.isNoBuiltin() || (isFloat && !name.consume_back("f")))
    return {};
  const Row *row = rowOf(name);
  return row && call.arg_size() == arityOfMath(name) ? row->name : StringRef();
}

std::string vectorMathSymbol(StringRef function, const CallBase &call, unsigned bits) {
  const unsigned lanes = bits / call.getType()->getScalarSizeInBits();
  if (!ownMathFunctionOf(*call.getCalledFunction()).empty())
    return ownMathSymbol(function, FixedVectorType::get(call.getType(), lanes));
  // The ABI's letters for SSE, AVX2 and AVX-512.
  constexpr std::array levels{'b', 'd', 'e'};
  return ("_ZGV" + Twine(levels[Log2_32(bits / TargetDescription::blockBits)]) + "N" +
          Twine(lanes) + std::string(call.arg_size(), 'v') + "_" + function +
          (call.getType()->isFloatTy() ? "f" : ""))
      .str();
}

} // namespace lanewise::vectorize
