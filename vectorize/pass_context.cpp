#include "vectorize/pass_context.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace lanewise::vectorize {

RewriteRemark &PassContext::remark(const Instruction &place, const Twine &subject) const {
  return remarks.rewrites.emplace_back(RewriteRemark::at(place, name.str(), subject.str()));
}

RewriteRemark &PassContext::remark(const Loop &place, const Twine &subject) const {
  RewriteRemark &added = remark(place.getHeader()->front(), subject);
  if (const DebugLoc start = place.getStartLoc())
    added.moveTo(start);
  return added;
}

void PassContext::runOutAt(const Instruction &place) const {
  remark(place, "the rest of the code").refuseForBudget();
}

} // namespace lanewise::vectorize
