// Until the passes have run, a math function is only a pure call, which LLVM cannot fold in its own
// way and which a vectorizer widens in one step. Here it gets its code.
//
//     y = call lanewise.math.exp.v8f32(x)      =>      t = fma(x, log2e, shifter) ...
//
// Every width gets the same exactly defined operations in each lane, and so the same bits.
#include "jit/math/expansion.hpp"

#include "jit/math/functions.hpp"
#include "vectorize/target/vector_math.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

using math::Term;
using math::Terms;

struct Row {
  StringRef name;
  Term (*unary)(Term) = nullptr;
  Term (*binary)(Term, Term) = nullptr;
};

constexpr auto rows = std::to_array<Row>({
    {"acos", math::acos},
    {"asin", math::asin},
    {"atan", math::atan},
    {"cbrt", math::cbrt},
    {"cos", math::cos},
    {"cosh", math::cosh},
    {"erf", math::erf},
    {"exp", math::exp},
    {"exp2", math::exp2},
    {"expm1", math::expm1},
    {"log", math::log},
    {"log10", math::log10},
    {"log1p", math::log1p},
    {"log2", math::log2},
    {"sin", math::sin},
    {"sinh", math::sinh},
    {"tan", math::tan},
    {"tanh", math::tanh},
    {"atan2", nullptr, math::atan2},
    {"hypot", nullptr, math::hypot},
    {"pow", nullptr, math::pow},
});

Term compute(StringRef name, const Terms &arguments) {
  const Row &row = *std::ranges::find(rows, name, &Row::name);
  return row.unary ? row.unary(arguments[0]) : row.binary(arguments[0], arguments[1]);
}

/// Empty for any other instruction.
StringRef functionCalledBy(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? vectorize::ownMathFunctionOf(*callee) : "";
}

bool hasConstantArguments(const CallInst &call) {
  return all_of(call.args(), [](const Value *value) { return isa<ConstantFP>(value); });
}

/// A call spills every vector, and loads its constants again. But each copy takes time to compile,
/// so those beyond a budget share one, as do scalars and whatever is not in a loop.
SmallPtrSet<Instruction *, 8> callsToInline(Function &function) {
  SmallVector<CallInst *> calls;
  SmallPtrSet<Instruction *, 8> chosen;
  for (BasicBlock &block : function)
    for (Instruction &instruction : block)
      if (!functionCalledBy(instruction).empty())
        calls.push_back(cast<CallInst>(&instruction));
  if (calls.empty() || function.hasFnAttribute(Attribute::StrictFP))
    return chosen;

  const LoopInfo loops{DominatorTree(function)};
  const auto rank = [&](const CallInst *call) {
    return std::pair(call->getType()->getPrimitiveSizeInBits().getFixedValue(),
                     loops.getLoopDepth(call->getParent()));
  };
  sort(calls, [&](const CallInst *a, const CallInst *b) { return rank(a) > rank(b); });
  int budget = 600;
  for (CallInst *call : calls) {
    const bool isHot = call->getType()->isVectorTy() && loops.getLoopFor(call->getParent());
    if (isHot)
      budget -= vectorize::operationsOfOwnMath(functionCalledBy(*call));
    if ((isHot && budget >= 0) || hasConstantArguments(*call) ||
        call->getCalledFunction()->hasOneUse())
      chosen.insert(call);
  }
  return chosen;
}

void inlineCalls(Function &function, const vectorize::TargetDescription &target) {
  const SmallPtrSet<Instruction *, 8> chosen = callsToInline(function);
  for (BasicBlock *block : to_vector(make_pointer_range(function))) {
    const auto calls = to_vector(make_filter_range(
        make_pointer_range(*block), [&](Instruction *each) { return chosen.contains(each); }));
    if (calls.empty())
      continue;
    math::Site site(calls.front(), target);
    for (Instruction *call : calls) {
      site.ir.SetInsertPoint(call);
      Terms arguments;
      for (Value *argument : cast<CallInst>(call)->args())
        arguments.emplace_back(site, argument);
      call->replaceAllUsesWith(compute(functionCalledBy(*call), arguments).value());
    }
  }
  for (Instruction *call : chosen)
    call->eraseFromParent();
}

bool hasComplexSignature(const Function &function, bool isDouble) {
  LLVMContext &context = function.getContext();
  Type *part = isDouble ? Type::getDoubleTy(context) : Type::getFloatTy(context);
  const SmallVector<Type *> parts(4, part);
  return function.getFunctionType()->params() == ArrayRef(parts) &&
         is_contained<Type *>({FixedVectorType::get(part, 2), StructType::get(part, part)},
                              function.getReturnType());
}

} // namespace

void expandMath(Module &module, const vectorize::TargetDescription &target, bool inlines) {
  const auto sources = to_vector(make_pointer_range(module.getFunctionDefs()));
  if (sources.empty())
    return;
  if (inlines)
    for (Function *function : sources)
      inlineCalls(*function, target);

  const math::Site model(&sources.front()->front().front(), target);
  for (Function *function : to_vector(make_pointer_range(module))) {
    const StringRef symbol = function->getName();
    const StringRef name = vectorize::ownMathFunctionOf(*function);
    const auto define = [&](function_ref<Terms(const Terms &)> body) {
      math::defineOnce(model, symbol, function->getFunctionType(), body);
    };
    if (!name.empty() && function->use_empty())
      function->eraseFromParent();
    else if (!name.empty())
      define([&](const Terms &arguments) { return Terms{compute(name, arguments)}; });
    else if (is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, symbol) &&
             hasComplexSignature(*function, symbol.ends_with("dc3")))
      define(symbol.starts_with("__mul") ? math::complexProduct : math::complexQuotient);
  }
}

} // namespace lanewise::jit
