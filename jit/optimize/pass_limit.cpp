#include "jit/optimize/pass_limit.hpp"

#include "vectorize/passes.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace lanewise::jit {
void limitOwnPasses(unsigned limit, PassInstrumentationCallbacks &callbacks, std::string &lastRun) {
  callbacks.registerShouldRunOptionalPassCallback(
      [&, left = limit](StringRef pass, const Any &subject) mutable {
        if (!vectorize::findPass(pass))
          return true;
        if (left == 0)
          return false;
        if (--left == 0)
          lastRun =
              (pass + " on " +
               GlobalValue::dropLLVMManglingEscape(any_cast<const Function *>(subject)->getName()))
                  .str();
        return true;
      });
}

} // namespace lanewise::jit
