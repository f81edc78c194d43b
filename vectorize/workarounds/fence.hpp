// Most faults of the back end are rewrites of several operations into a wrong one. A fence between
// two of them hides the pattern, and is no instruction.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace lanewise::vectorize {

/// The same value, of which neither the optimizer nor the back end knows anything. It may be a
/// number or a vector of numbers; a mask of more than 16 lanes needs AVX-512 BW.
llvm::Value *fenced(llvm::IRBuilder<> &build, llvm::Value *value);

/// Puts a fence into one use. Returns false if that use has one already.
bool fence(llvm::Use &use);

/// What a value is a cast or a frozen copy of. The back end looks through both.
const llvm::Value *stripCopies(const llvm::Value *value);

using ValueTest = llvm::function_ref<bool(const llvm::Value *)>;

/// Whether the value is a `source`, or comes from one by way of instructions that `pass`. A search
/// that gets too long says yes.
bool comesFrom(const llvm::Value *value, ValueTest source, ValueTest pass);

/// The same in the other direction: whether a user is a `sink`, or passes the value on to one.
bool leadsTo(const llvm::Value *value, ValueTest sink, ValueTest pass);

/// The number of lanes. A scalar has one.
unsigned lengthOf(const llvm::Value *value);

/// The vector with lanes taken from its end, or zeros added there.
llvm::Value *withLength(llvm::IRBuilder<> &build, llvm::Value *vector, unsigned length);

} // namespace lanewise::vectorize
