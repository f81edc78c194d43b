#include "jit/optimize/pass_name.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/PassInstrumentation.h>

#include <algorithm>

using namespace llvm;

namespace lanewise::jit {

std::string passName(StringRef className, PassInstrumentationCallbacks &callbacks) {
  if (!className.starts_with("lanewise::"))
    return callbacks.getPassNameForClassName(className).str();
  const StringRef stem = className.rsplit("::").second.drop_back(StringRef("Pass").size());
  std::string name = "lanewise-" + StringSwitch<std::string>(stem)
                                       .Case("LoopVectorizer", "loop")
                                       .Case("NestOptimizer", "nest")
                                       .Case("SlpVectorizer", "slp")
                                       .Case("ShuffleCombiner", "shuffle")
                                       .Case("Negator", "negate")
                                       .Default(convertToSnakeFromCamelCase(stem));
  std::ranges::replace(name, '_', '-');
  return name;
}

} // namespace lanewise::jit
