// Symbolic evaluation of a cycle.
#pragma once

#include "vectorize/plan/builder.hpp"

#include <llvm/ADT/SmallPtrSet.h>

#include <optional>

namespace lanewise::vectorize {

/// Evaluates each recipe of a cycle once, as some function of its phis.
template <typename Effect> class Evaluation {
public:
  Evaluation(Builder &build, llvm::ArrayRef<Recipe *> phis, llvm::ArrayRef<Recipe *> cycle)
      : build(build), phis(phis), phi(phis.front()), cycle_(cycle.begin(), cycle.end()) {}
  Evaluation(const Evaluation &) = delete;
  Evaluation &operator=(const Evaluation &) = delete;
  virtual ~Evaluation() = default;

protected:
  bool isOnCycle(const Recipe *recipe) const { return cycle_.contains(recipe); }

  std::optional<Effect> effectOf(Recipe *recipe) {
    if (const auto known = effects_.find(recipe); known != effects_.end())
      return known->second;
    const auto effect = admits(recipe->type()) ? evaluate(recipe) : std::nullopt;
    return effects_[recipe] = effect;
  }

  /// Whether the recipe may be regrouped; notes its flags.
  bool reassociates(const Recipe *recipe) {
    if (!recipe->type()->isFloatingPointTy())
      return true;
    math &= recipe->details.math;
    return math.allowReassoc();
  }

  virtual bool admits(const llvm::Type *type) const { return type == phi->type(); }
  virtual std::optional<Effect> evaluate(Recipe *recipe) = 0;

  Builder &build;
  Recipes phis;
  /// The first of them.
  Recipe *phi;
  llvm::FastMathFlags math = llvm::FastMathFlags::getFast();

private:
  llvm::SmallPtrSet<const Recipe *, 8> cycle_;
  llvm::DenseMap<const Recipe *, std::optional<Effect>> effects_;
};

} // namespace lanewise::vectorize
