// The loop vectorizer. The table in passes.cpp has its contract.
#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize {

llvm::PreservedAnalyses vectorizeLoops(const PassContext &pass);

} // namespace lanewise::vectorize
