// Starts a loop at a later iteration.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class Loop;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

struct PassContext;

/// Brings all loops of the function into simplified and LCSSA form. Returns whether any changed.
bool simplifyLoops(const PassContext &pass);

/// What each iteration adds to a phi of the loop's header. Null unless that is always the same.
const llvm::SCEV *stepOf(llvm::PHINode &phi, const llvm::Loop &loop,
                         llvm::ScalarEvolution &evolution);

/// An induction's value after so many iterations, which are given in 64 bits.
llvm::Value *advanced(llvm::IRBuilderBase &ir, llvm::Value *start, llvm::Value *step,
                      llvm::Value *iterations);

/// The number of iterations in 64 bits, of a loop in simplified form that leaves only from its
/// latch. Null for any other loop, or if the number is not known when it starts.
const llvm::SCEV *lengthOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

/// Has the loop with these blocks leave after so many iterations, at least one.
void setLength(llvm::BasicBlock &preheader, llvm::BasicBlock &header, llvm::BasicBlock &latch,
               llvm::Value *iterations);

} // namespace lanewise::vectorize
