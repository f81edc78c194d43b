#pragma once

#include <llvm/ADT/SmallPtrSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace lanewise::jit {

/// Has the code of `library`, the functions from system headers, count as written where the user
/// calls it. It may delete any function that nothing uses.
void placeLibraryLoops(llvm::Module &module,
                       const llvm::SmallPtrSetImpl<llvm::Function *> &library);

} // namespace lanewise::jit
