// Loops that pass over the same arrays one after another, perhaps again and again.
#pragma once

#include "vectorize/loop/assumption.hpp"
#include "vectorize/pass_context.hpp"

#include <llvm/ADT/SetVector.h>
#include <optional>

namespace llvm {
class BasicBlock;
class PHINode;
class Value;
} // namespace llvm

namespace lanewise::vectorize {

namespace sweeps {

/// Its iterations are *rows*.
struct Sweep {
  llvm::Loop *loop;
  const llvm::SCEV *rows;
  std::vector<Assumption> assumptions;
  /// With their steps.
  llvm::SmallVector<std::pair<llvm::PHINode *, const llvm::SCEV *>> inductions;
  llvm::SmallVector<llvm::PHINode *> carried;
};

/// Arrays that the sweeps may use in each other's place, as they do when two pointers are swapped.
/// Offsets are in bytes from the start of any of them.
struct Family {
  llvm::SmallSetVector<llvm::Value *, 2> arrays;
  /// From one row to the next. Zero for a few constants.
  const llvm::SCEV *pitch;
  /// What the first rows of all sweeps touch, and the end of what any row does.
  const llvm::SCEV *low;
  const llvm::SCEV *high;
  const llvm::SCEV *end;
  /// What the first rows write. Null if they only read.
  const llvm::SCEV *lowWritten = nullptr;
  const llvm::SCEV *highWritten = nullptr;
};

struct Series {
  /// The loop that repeats the sweeps, or null.
  llvm::Loop *time;
  /// The block ahead of it all, in which every expression here can be computed.
  llvm::BasicBlock *entry;
  llvm::SmallVector<Sweep, 2> sweeps;
  llvm::SmallVector<Family, 2> families;
  /// The outcomes of branches under which all the sweeps run.
  llvm::SmallVector<std::pair<llvm::Value *, bool>, 2> conditions;
};

// series.cpp. Each gives nothing unless there are sweeps with arrays in common, and no other
// effects.

/// The loops directly inside `time`.
std::optional<Series> repeatedBy(llvm::Loop &time, const PassContext &pass);
/// This loop, and those that follow it at once.
std::optional<Series> startingAt(llvm::Loop &first, const PassContext &pass);

// bands.cpp. It leaves all analyses out of date.
void runInBands(const Series &series, const PassContext &pass);

} // namespace sweeps

llvm::PreservedAnalyses tileSweeps(const PassContext &pass);

} // namespace lanewise::vectorize
