#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>

namespace lanewise::vectorize {

/// The operations that nothing needs but this use.
llvm::SmallVector<llvm::Instruction *, 8> computedOnlyFor(const llvm::Use &arm);

/// A value that equals `arm` where `condition` is `taken`. Elsewhere, its copies of the operations
/// in `own` raise no float flag.
llvm::Value *quietArm(llvm::IRBuilderBase &ir, llvm::Value *arm, llvm::Value *condition, bool taken,
                      const llvm::SmallPtrSetImpl<llvm::Value *> &own);

} // namespace lanewise::vectorize
