// Scalar evolutions seen from one loop of a nest.
#pragma once

#include "vectorize/loop/assumption.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

/// start + stride * (iteration of the loop) + the sum of step * (iteration of an inner loop). The
/// loop changes none of the coefficients, and all can be computed ahead of it.
struct Affine {
  struct Term {
    const llvm::Loop *loop;
    const llvm::SCEV *step;
  };

  /// The value with `change` applied to its start and to each step.
  template <typename Change> Affine mapped(Change change) const {
    Affine value{change(start), change(stride), inner};
    for (Term &term : value.inner)
      term.step = change(term.step);
    return value;
  }

  const llvm::SCEV *start;
  const llvm::SCEV *stride;
  llvm::SmallVector<Term, 2> inner;
};

/// The value of a constant of moderate size: sums and small multiples of it do not overflow.
std::optional<std::int64_t> constantOf(const llvm::SCEV *expression);

/// Splits a sum into its constant term and the rest.
std::pair<std::int64_t, const llvm::SCEV *> splitConstant(llvm::ScalarEvolution &evolution,
                                                          const llvm::SCEV *expression);

class AffineAnalysis {
public:
  AffineAnalysis(llvm::ScalarEvolution &evolution, const llvm::Loop &loop)
      : evolution_(evolution), loop_(loop) {}

  llvm::ScalarEvolution &evolution() const { return evolution_; }
  /// Has footprints take a loop's counter to run up to `last`, whatever its exits are. With a limit
  /// on the loop itself, they cover all its iterations and have no strides.
  void limit(const llvm::Loop &part, const llvm::SCEV *last) { limits_[&part] = last; }
  bool coversAllIterations() const { return limits_.contains(&loop_); }

  /// Whether the loop leaves the value alone, and it can be computed ahead of the loop.
  bool isAvailable(const llvm::SCEV *expression) const;

  /// With `assumptions`, an extended narrow integer may be assumed not to wrap.
  std::optional<Affine> affineOf(const llvm::SCEV *expression,
                                 std::vector<Assumption> *assumptions = nullptr) const;

  /// The terms whose step is not zero, that of the loop itself among them.
  llvm::SmallVector<Affine::Term> termsOf(const Affine &value) const;
  /// Zero if the value has no term for this loop.
  const llvm::SCEV *stepOf(const Affine &value, const llvm::Loop *loop) const;
  void addStep(Affine &value, const llvm::Loop *loop, const llvm::SCEV *step) const;

  /// The bytes from the value to `bytes` past it.
  std::optional<Footprint> footprintOf(const Affine &value, const llvm::SCEV *bytes) const;
  std::optional<Footprint> footprintOf(const Affine &value, unsigned bytes) const;
  std::optional<Footprint> footprintOf(const llvm::SCEV *expression, unsigned bytes) const;

  /// A pointer as a 64-bit integer; any other value as it is.
  const llvm::SCEV *asInteger(const llvm::SCEV *expression) const;

private:
  Affine sum(Affine first, const Affine &second) const;
  std::optional<Affine> extended(const llvm::SCEV *extension,
                                 std::vector<Assumption> &assumptions) const;
  /// Like a footprint, but with the upper bound included.
  std::optional<Footprint> boundsOf(const llvm::SCEV *expression) const;
  std::optional<Footprint> boundsOf(const Affine &value) const;
  std::optional<Footprint> boundsOfQuotient(const llvm::SCEV *expression) const;
  Footprint sum(const Footprint &first, const Footprint &second) const;

  llvm::ScalarEvolution &evolution_;
  const llvm::Loop &loop_;
  llvm::SmallDenseMap<const llvm::Loop *, const llvm::SCEV *> limits_;
};

} // namespace lanewise::vectorize
