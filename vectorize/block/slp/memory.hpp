// Where a block's loads and stores point, and how far they can move.
#pragma once

#include "vectorize/block/lanes/draft.hpp"

#include <llvm/Analysis/AliasAnalysis.h>

#include <map>

namespace lanewise::vectorize::slp {

/// Two addresses of one stream lie in one object, a constant distance apart.
struct Address {
  unsigned stream = 0;
  std::int64_t offset = 0;
};

/// Bytes from `begin` up to `end`, as offsets in a stream.
struct Span {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  auto operator<=>(const Span &) const = default;
};

/// A plain load or store of one lane.
bool isLaneAccess(const llvm::Value *value);
std::int64_t bytesOf(const llvm::Instruction &access);

class Memory {
public:
  /// Each instruction that an access is moved past takes one from `budget`.
  Memory(Draft &draft, llvm::AAResults &aliases, long &budget)
      : draft_(draft), aliases_(aliases), budget_(budget) {}

  Address addressOf(const llvm::Instruction &access);

  /// A stretch is a part of a block that runs to its end once it starts, and in which no memory is
  /// freed or shared. A run is the accesses to one stream in one stretch. This numbers the runs.
  unsigned runOf(const llvm::Instruction &access);
  /// The offset from which the access's run touches every byte up to the access.
  std::int64_t startOfRow(const llvm::Instruction &access);

  /// Whether a load beside `access` could read `bytes` of its stream, without a fault and without
  /// waiting for a store that it only partly overlaps.
  bool canRead(const llvm::Instruction &access, Span bytes);
  /// Whether the accesses, all loads or all stores, could happen at `place` in their block instead.
  bool canMove(llvm::ArrayRef<llvm::Instruction *> accesses, llvm::Instruction *place);

  /// The address and alignment at `offset` in the access's stream.
  std::pair<llvm::Value *, llvm::Align> pointerTo(llvm::Instruction &access, std::int64_t offset);

private:
  /// A variable part of an address: a value, how it is widened, and its scale.
  using Terms = std::map<std::pair<const llvm::Value *, unsigned>, std::uint64_t>;
  struct Run {
    /// Sorted, with spans that touch joined.
    std::vector<Span> touched;
    std::vector<Span> loaded;
    std::vector<Span> stored;
  };

  Address decompose(const llvm::Value *pointer, const llvm::DataLayout &layout);
  void survey(const llvm::BasicBlock &block);
  bool conflicts(const llvm::Instruction &access, const llvm::Instruction &other);

  Draft &draft_;
  llvm::AAResults &aliases_;
  long &budget_;
  llvm::DenseMap<const llvm::Value *, Address> addresses_;
  std::map<Terms, unsigned> streams_;
  /// For each stream, its object if that is known to differ from all other such objects.
  std::vector<const llvm::Value *> objects_;
  llvm::DenseMap<const llvm::Instruction *, unsigned> runNumbers_;
  std::vector<Run> runs_;
};

} // namespace lanewise::vectorize::slp
