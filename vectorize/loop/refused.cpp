#include "vectorize/loop/refused.hpp"

#include <llvm/IR/Instruction.h>

namespace lanewise::vectorize {

char Refused::ID;

std::string onLine(const llvm::Instruction *instruction) {
  const unsigned line =
      instruction && instruction->getDebugLoc() ? instruction->getDebugLoc().getLine() : 0;
  return line ? " on line " + std::to_string(line) : "";
}

} // namespace lanewise::vectorize
