// The places where a pack graph starts.
#pragma once

#include "vectorize/block/slp/emission.hpp"

#include <memory>

namespace lanewise::vectorize::slp {

class Seed;
using Seeds = std::vector<std::unique_ptr<Seed>>;

/// Scalar instructions that could take their operands as a vector.
class Seed {
public:
  explicit Seed(llvm::ArrayRef<llvm::Instruction *> members) : members_(members) {}
  Seed(const Seed &) = delete;
  Seed &operator=(const Seed &) = delete;
  virtual ~Seed() = default;

  llvm::ArrayRef<llvm::Instruction *> members() const { return members_; }
  /// For remarks, such as "8 stores".
  virtual std::string describe() const = 0;

  /// The values of `Strategy::slice` to try, besides zero.
  virtual llvm::SmallVector<unsigned, 4> slices(const TargetDescription &target) const;
  /// Smaller seeds to try if this one fails.
  virtual Seeds split() const { return {}; }
  /// Whether it is made of rows, each of which is a seed too.
  virtual bool isTile() const { return false; }
  /// Whether it has one result, and enough terms to fill vectors of its own.
  virtual bool isLong() const { return false; }

  /// Adds the seed's sinks. Fails if memory forbids it.
  virtual bool plant(PackGraph &graph, const Strategy &strategy, Workspace &work,
                     Choices &choices) = 0;
  /// Replaces the members with vector code, once the graph is drafted. Fails if that code comes too
  /// late for their users.
  virtual bool harvest(Emission &emission, Workspace &work) = 0;
  /// Whether the finished draft keeps the order of dependent accesses.
  virtual bool isSafe(Workspace & /*work*/) const { return true; }

private:
  llvm::SmallVector<llvm::Instruction *, 8> members_;
};

/// Stores to neighbouring elements. Tiles of several such chains come first.
Seeds findStoreChains(llvm::BasicBlock &block, Memory &memory, const TargetDescription &target);
/// Vectors that are built from scalars.
Seeds findInsertChains(llvm::BasicBlock &block);
/// Trees of one associative operation.
Seeds findReductions(llvm::BasicBlock &block);
/// Phis of one type, whose values are computed alike.
Seeds findPhiGroups(llvm::BasicBlock &block);

} // namespace lanewise::vectorize::slp
