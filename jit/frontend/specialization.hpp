#pragma once

#include "jit/frontend/frontend.hpp"

namespace lanewise::jit {

/// Makes each kernel ignore the parameters for which it has `constants`, and use those.
llvm::Error specialize(llvm::Module &module, const Translation &translation);

} // namespace lanewise::jit
