// Hands the passes' remarks to LLVM, which shows them under -Rpass=lanewise and its kin.
#pragma once

#include "vectorize/report/remark.hpp"
#include "vectorize/report/rewrite_remark.hpp"

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::plugin {

void report(llvm::Function &function, const vectorize::LoopRemark &loop);
/// LLVM keeps the pointer to the pass's name.
void report(llvm::Function &function, const vectorize::RewriteRemark &rewrite);

} // namespace lanewise::plugin
