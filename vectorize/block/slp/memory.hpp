// What a block's loads and stores cover, and how far they can move.
#pragma once

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/slp/streams.hpp"

#include <llvm/Analysis/AliasAnalysis.h>

namespace lanewise::vectorize::slp {

/// A plain load or store of one lane.
bool isLaneAccess(const llvm::Value *value);

class Memory {
public:
  /// Each instruction that an access is moved past takes one from `budget`.
  Memory(Draft &draft, llvm::AAResults &aliases, long &budget)
      : draft_(draft), aliases_(aliases), budget_(budget) {}

  Address addressOf(const llvm::Instruction &access) { return streams_.addressOf(access); }
  const llvm::Value *baseOf(const llvm::Instruction &access) {
    return streams_[addressOf(access).stream].base;
  }
  /// It stays true while stores only move down, and loads do so past no store that may alias.
  void assumeApart(const GuardedAccesses &accesses);

  /// A run is the accesses to one stream in one stretch. This numbers the runs.
  unsigned runOf(const llvm::Instruction &access);
  /// The offset from which the access's run touches every byte up to the access.
  std::int64_t startOfRow(const llvm::Instruction &access);

  /// Whether a load beside `access` could read `bytes` of its stream, without a fault and without
  /// waiting for a store that it only partly overlaps.
  bool canRead(const llvm::Instruction &access, Span bytes);
  /// Whether the accesses, all loads or all stores, could happen at `place` in their block instead.
  bool canMove(llvm::ArrayRef<llvm::Instruction *> accesses, llvm::Instruction *place);

  /// Whether an instruction must stay after the load or store `access`.
  bool orders(const llvm::Instruction &access, const llvm::Instruction &later);

  /// The address and alignment at `offset` in the access's stream.
  std::pair<llvm::Value *, llvm::Align> pointerTo(llvm::Instruction &access, std::int64_t offset);

private:
  struct Run {
    /// Sorted, with spans that touch joined.
    std::vector<Span> touched;
    std::vector<Span> loaded;
    std::vector<Span> stored;
    /// The vectors that are stored ahead of a load. These are not joined.
    std::vector<Span> forwarded;
  };

  void survey(const llvm::BasicBlock &block);
  bool areGuarded(const llvm::Instruction &earlier, const llvm::Instruction &later);
  bool conflicts(const llvm::Instruction &access, const llvm::Instruction &other, bool isEarlier);

  Draft &draft_;
  llvm::AAResults &aliases_;
  long &budget_;
  Streams streams_;
  /// For a stream in a block, its number in the guard.
  llvm::DenseMap<std::pair<const llvm::BasicBlock *, unsigned>, unsigned> guarded_;
  llvm::DenseMap<const llvm::Instruction *, unsigned> runNumbers_;
  std::vector<Run> runs_;
};

} // namespace lanewise::vectorize::slp
