// Finds the loops of a module, and reads and writes where their metadata says that they start.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <llvm/ADT/StringRef.h>
#include <vector>

namespace llvm {
class BasicBlock;
class DILocation;
class Instruction;
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace lanewise::jit {

/// A cycle of blocks, with one entry or several.
struct IrLoop {
  llvm::BasicBlock *header = nullptr;
  /// How many loops enclose this one.
  unsigned depth = 0;
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  /// The last instruction of each block that is in no inner loop.
  llvm::SmallVector<llvm::Instruction *> branches;
  /// The branches that close it, apart from those that also close a loop inside it.
  llvm::SmallVector<llvm::Instruction *, 2> latches;
  const llvm::DILocation *start = nullptr;
  /// Whether `start` is from the loop's metadata. If not, it is the first place in the header.
  bool isTagged = false;
};

/// The loops that have a place, in the order of their headers in the module.
std::vector<IrLoop> findLoops(llvm::Module &module);

/// Clang tags a `continue` where it is written. If it ends the life of a variable, the branch that
/// closes the loop comes later and has no tag. This gives it one.
void completeClangsTags(llvm::Module &module);

/// The start in the metadata of a branch back to `header`, or null.
const llvm::DILocation *recordedStart(const llvm::BasicBlock &header);

/// Writes a start into the loop's metadata, and keeps its other properties.
void recordStart(const IrLoop &loop, llvm::DILocation *start);

/// Adds a property without a value to the loop's metadata.
void addProperty(const IrLoop &loop, llvm::StringRef name);

/// LLVM drops a loop's metadata when it merges branches, and then takes the place of a neighbouring
/// instruction, often one of another loop, for its start. So ahead of each pass that reports on
/// loops, such a loop gets the place of its own test.
void restoreLostTags(llvm::PassInstrumentationCallbacks &callbacks);

} // namespace lanewise::jit
