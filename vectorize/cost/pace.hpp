// How long a pass through some code takes: as long as the busiest part of the core needs, or as its
// longest chain from one iteration to the next.
#pragma once

#include "vectorize/cost/prices.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <llvm/ADT/ArrayRef.h>
#include <vector>

namespace llvm {
class BasicBlock;
class Loop;
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

/// How the branches on data go: always the cheaper way, either way, or always the dearer way.
enum class Odds : std::uint8_t { Cheap, Even, Dear };
inline constexpr std::array allOdds{Odds::Cheap, Odds::Even, Odds::Dear};

template <typename Value> struct ByOdds : std::array<Value, allOdds.size()> {
  Value &operator[](Odds odds) { return this->at(static_cast<unsigned>(odds)); }
  const Value &operator[](Odds odds) const { return this->at(static_cast<unsigned>(odds)); }
};

/// What a branch on data costs on average, between one that is predicted and a coin toss.
inline constexpr double mispredictionCycles = 2.5;

/// For setting up counters and addresses, and for the jumps in and out.
inline constexpr double loopEntryCycles = 1.5;

struct Pace {
  /// For one of very many passes.
  double cycles() const;
  /// For this many in a row. The chain of a few overlaps the code that follows.
  double cyclesFor(double passes) const;

  double busy = 0;
  double chain = 0;
  double instructions = 0;
};

/// The instructions of one pass, in order, without those of inner loops.
class Path {
public:
  explicit Path(const TargetDescription &target) : target_(&target) {}

  /// A load also waits for `stores`, which have written its bytes.
  void add(const llvm::Instruction &instruction, const Price &price, double frequency,
           llvm::ArrayRef<const llvm::Value *> stores = {});
  void addStall(double cycles) { total_.busy[Price::Stall] += cycles; }

  Pace once() const { return {total_.cycles(*target_->model), 0, total_.instructions}; }
  /// For a path that starts with the phis of a loop's header.
  Pace repeated() const;
  /// The cycles from a load to a store that depends on it; negative if none does.
  double latencyBetween(const llvm::Instruction *load, const llvm::Instruction *store) const;

private:
  struct Step {
    const llvm::Instruction *instruction;
    double latency;
    llvm::SmallVector<unsigned, 3> inputs;
  };

  void propagate(std::vector<double> &times, unsigned first) const;
  double longestCycle() const;
  Price spills() const;

  const TargetDescription *target_;
  Price total_;
  std::vector<Step> steps_;
  llvm::DenseMap<const llvm::Value *, unsigned> positions_;
};

// In loop_pace.cpp.

/// One iteration of a loop as it stands in the IR, without the loops in it and what `isGone`.
ByOdds<Pace> paceOf(llvm::Loop &loop, const llvm::LoopInfo &loops, llvm::ScalarEvolution &evolution,
                    const TargetDescription &target,
                    llvm::function_ref<bool(const llvm::Instruction &)> isGone = nullptr);

} // namespace lanewise::vectorize
