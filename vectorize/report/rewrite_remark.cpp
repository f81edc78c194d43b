#include "vectorize/report/rewrite_remark.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace lanewise::vectorize {

RewriteRemark RewriteRemark::at(const Instruction &place, std::string pass, std::string subject) {
  RewriteRemark remark{
      .pass = std::move(pass),
      .function = GlobalValue::dropLLVMManglingEscape(place.getFunction()->getName()).str(),
      .subject = std::move(subject)};
  // Phis and merged instructions have no line of their own.
  constexpr unsigned maxDistance = 16;
  const Instruction *located = &place;
  for (unsigned step = 0; located && step < maxDistance; ++step, located = located->getNextNode())
    if (const DebugLoc &location = located->getDebugLoc(); location && location.getLine()) {
      remark.moveTo(location);
      break;
    }
  return remark;
}

void RewriteRemark::moveTo(const DebugLoc &location) {
  file = location->getFilename();
  line = location.getLine();
  column = location.getCol();
}

void RewriteRemark::addTechnique(const std::string &technique) {
  if (!is_contained(techniques, technique))
    techniques.push_back(technique);
}

void RewriteRemark::refuseForBudget() {
  code = "budget";
  reason = "the pass has spent its budget for this function";
  hint = "split the function";
}

} // namespace lanewise::vectorize
