#include "jit/optimize/pass_limit.hpp"

#include "jit/optimize/pass_name.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

StringRef functionOf(const Any &subject) {
  const auto *loop = any_cast<const Loop *>(&subject);
  const Function *function =
      loop ? (*loop)->getHeader()->getParent() : any_cast<const Function *>(subject);
  return GlobalValue::dropLLVMManglingEscape(function->getName());
}

} // namespace

void limitOwnPasses(unsigned limit, PassInstrumentationCallbacks &callbacks, std::string &lastRun) {
  callbacks.registerShouldRunOptionalPassCallback(
      [&, left = limit](StringRef pass, const Any &subject) mutable {
        if (!pass.starts_with("lanewise::vectorize::"))
          return true;
        if (left == 0)
          return false;
        if (--left == 0)
          lastRun = passName(pass, callbacks) + " on " + functionOf(subject).str();
        return true;
      });
}

} // namespace lanewise::jit
