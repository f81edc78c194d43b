// Drafts the vector code of a pack graph.
#pragma once

#include "vectorize/block/slp/packing.hpp"
#include "vectorize/block/slp/windows.hpp"

namespace lanewise::vectorize::slp {

class Emission {
public:
  /// Drafts every pack but the sinks, which are for the seeds to gather.
  Emission(PackGraph &graph, Workspace &work, Windows &windows);

  /// A vector of these lanes, padded with poison to `width`. A narrower type takes their low bits.
  llvm::Value *gather(llvm::ArrayRef<Input> inputs, llvm::Type *laneType, unsigned width);
  /// How many lanes of this type fill a register.
  unsigned lanesPerRegister(const llvm::Type *laneType) const;
  /// Sums of eight neighbouring absolute differences of bytes, in 64-bit lanes.
  llvm::Value *sumDifferences(llvm::Value *left, llvm::Value *right);
  /// Sums of two neighbouring products of 16-bit lanes.
  llvm::Value *sumPairs(llvm::Value *left, llvm::Value *right);

  /// Hands the scalars' other users their lanes. Call it once the seeds are done.
  void extractFor(llvm::ArrayRef<llvm::Use *> uses, const Pack &pack, llvm::Instruction *scalar);
  void serveOutsiders();
  /// Cuts the packs that cost more than to insert their scalars. Returns whether there are any.
  bool cutLosses(const Draft::Balance &balance);

  /// The packs that were drafted, operands first.
  llvm::ArrayRef<Pack *> schedule() const { return schedule_; }
  /// The users of packed scalars that stay scalar.
  llvm::ArrayRef<llvm::Instruction *> outsiders() const { return outsiders_; }

private:
  void emit(Pack &pack);
  void fillPhis(const Pack &pack);
  llvm::Value *emitOperation(const Pack &pack, unsigned first, unsigned count);
  llvm::Value *apply(const Pack &pack, bool alternate, llvm::ArrayRef<Slot> slots,
                     llvm::ArrayRef<llvm::Value *> operands);
  llvm::Value *callLibrary(const llvm::CallBase &call, llvm::ArrayRef<llvm::Value *> operands);
  llvm::Type *laneTypeOf(const Pack &pack) const;
  llvm::Type *operandTypeOf(const Pack &pack, unsigned operand) const;
  void charge(const Pack &pack, Draft::Mark since);

  PackGraph &graph_;
  Workspace &work_;
  Draft &draft_;
  Windows &windows_;
  std::vector<Pack *> schedule_;
  std::vector<llvm::Instruction *> outsiders_;
  llvm::DenseMap<std::pair<const Pack *, const llvm::Value *>, Lane> results_;
  /// The instructions drafted for each pack, and its vector phis.
  llvm::DenseMap<const Pack *, llvm::SmallVector<llvm::Instruction *>> charges_;
  llvm::DenseMap<const Pack *, llvm::SmallVector<llvm::PHINode *, 2>> phis_;
};

} // namespace lanewise::vectorize::slp
