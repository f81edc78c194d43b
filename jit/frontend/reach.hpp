// What a module's functions and variables lead to.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace lanewise::jit {

using Globals = llvm::SetVector<llvm::GlobalValue *>;

/// `value`, and all whose code or initial value mentions it, directly or by way of others.
Globals leadingTo(llvm::GlobalValue &value);

/// Deletes what no external symbol leads to.
void dropUnreached(llvm::Module &module);

/// Whether the text of any inline assembly passes the test.
bool anyAssembly(const llvm::Module &module, llvm::function_ref<bool(llvm::StringRef)> test);

} // namespace lanewise::jit
