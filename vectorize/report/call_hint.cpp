// A call that reaches the loop vectorizer is one that the inliner has left. The remedy depends on
// why.
#include "vectorize/report/call_hint.hpp"

#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/target/vector_math.hpp"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {

bool isComplexArithmetic(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  StringRef name = callee ? callee->getName() : "";
  return (name.consume_front("__mul") || name.consume_front("__div")) &&
         is_contained({"hc3", "sc3", "dc3", "xc3", "tc3"}, name);
}

std::string hintOn(const CallBase &call) {
  Function *callee = call.getCalledFunction();
  if (call.isInlineAsm())
    return "move the assembly out of the loop, or write it in C";
  if (!callee)
    return "call the function by its name, so that it can be inlined";
  if (isComplexArithmetic(call) &&
      (callee->getName().ends_with("xc3") || callee->getName().ends_with("tc3")))
    return "give the numbers parts of float or double";
  if (isComplexArithmetic(call))
    return "if the numbers are finite and far from overflow, put #pragma STDC CX_LIMITED_RANGE ON "
           "ahead of the function";
  if (isa<MemIntrinsic>(call))
    return "give it a constant size of a few elements, or write it as a loop";
  const std::string name = callee->getName().str();
  if (callee->isDeclaration() && !callee->isIntrinsic())
    return "move the call out of the loop, or write what " + name +
           " does in this source, so that it can be inlined";
  if (callee->isDeclaration() || callee->isInterposable() || !isInlineViable(*callee).isSuccess())
    return "move the call out of the loop, since it cannot be inlined";
  if (callee->getInstructionCount() > maxLoopInstructions)
    return "split " + name + " into parts of less than " + std::to_string(maxLoopInstructions) +
           " instructions, and call each in a loop of its own";
  if (call.isNoInline())
    return "take noinline off " + name;
  return "declare " + name + " with __attribute__((always_inline))";
}

std::optional<std::string> hintOnMath(ArrayRef<const CallBase *> calls,
                                      const TargetDescription &target) {
  bool hasMath = false;
  bool hasOwnForms = target.fusesMultiplyAdd();
  for (const CallBase *call : calls) {
    const StringRef function = mathFunctionOf(*call);
    if (function.empty())
      continue;
    if (!ownMathFunctionOf(*call->getCalledFunction()).empty())
      return "set cpu to one with FMA, such as x86-64-v3, to get the vector forms of math "
             "functions";
    hasMath = true;
    hasOwnForms &= operationsOfOwnMath(function) > 0;
  }
  if (!hasMath || (!hasOwnForms && target.neon))
    return std::nullopt;
  return std::string("use fp=") + (hasOwnForms ? "portable" : "relaxed") +
         " to get the vector forms of math functions";
}

} // namespace lanewise::vectorize
