#pragma once

#include "vectorize/block/lanes/draft.hpp"

namespace lanewise::vectorize::slp {

/// Replaces an instruction with a value that may come later in its block. Users in between are
/// computed again after the value. Fails if one of them has an effect, or if the value needs one.
bool replaceLate(Draft &draft, llvm::Instruction &old, llvm::Value *value);

} // namespace lanewise::vectorize::slp
