#include "vectorize/loop/lower/guard.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr std::string_view aliasGuard = "alias guard";

/// Collects tests. One that has no overload in a derived class belongs to the other kind.
class Tests {
public:
  explicit Tests(Lowered &lowered) : lowered(lowered), build(lowered.build) {}

  template <typename Visitor> Recipe *run(Visitor &visitor) {
    for (const Assumption &assumption : lowered.source.assumptions)
      std::visit(
          [&](const auto &fact) {
            if constexpr (requires { visitor.test(fact); })
              visitor.test(fact);
          },
          assumption);
    if (!all_ || all_->constant())
      return all_;
    // An address that no iteration uses may be poison.
    Recipe *holds = build.freeze(all_);
    for (const std::string_view technique : techniques_)
      lowered.note(technique, holds);
    return holds;
  }

protected:
  void require(Recipe *condition, std::string_view technique) {
    all_ = all_ ? build.binary(Op::And, all_, condition) : condition;
    if (!condition->constant())
      techniques_.push_back(technique);
  }

  Recipe *valueOf(const SCEV *expression) { return lowered.plan.liveIn(expression); }
  Recipe *magnitude(const SCEV *expression) {
    if (const auto known = constantOf(expression))
      return build.index(std::abs(*known));
    return build.intrinsic(Intrinsic::abs, {valueOf(expression), build.boolean(false)});
  }
  unsigned lanes() const { return lowered.candidate.stages.front().lanes(); }

  Lowered &lowered;
  Builder &build;

private:
  Recipe *all_ = nullptr;
  SmallVector<std::string_view> techniques_;
};

class FixedTests : public Tests {
public:
  using Tests::Tests;

  void test(const assume::Holds &fact) {
    require(lowered.plan.liveIn(fact.predicate), fact.technique);
  }

  void test(const assume::IsTrue &fact) {
    require(lowered.invariant(fact.condition), fact.technique);
  }

  void test(const assume::Distant &fact) {
    const std::int64_t reach = fact.stride * (lanes() - 1);
    const std::int64_t low = fact.low + std::min<std::int64_t>(reach, 0) + 1;
    const std::int64_t high = fact.high + std::max<std::int64_t>(reach, 0);
    if (low < high)
      require(build.compare(CmpInst::ICMP_UGE, build.add(valueOf(fact.distance), -low), high - low),
              aliasGuard);
  }
};

class RangeTests : public Tests {
public:
  RangeTests(Lowered &lowered, Recipe *first, Recipe *end)
      : Tests(lowered), first_(first), last_(build.add(end, -1)) {}

  void test(const assume::Fits &fact) {
    const auto [low, high] = extentOf(fact.value);
    // This many steps of 32 bits cannot overflow 64.
    Recipe *fits = build.compare(CmpInst::ICMP_ULE, last_, maxIntN(32));
    fits = build.binary(Op::And, fits, build.compare(CmpInst::ICMP_SGE, low, fact.low));
    require(build.binary(Op::And, fits, build.compare(CmpInst::ICMP_SLE, high, fact.high)),
            "wrap guard");
  }

  void test(const assume::Apart &fact) {
    const auto [firstLow, firstHigh] = extentOf(fact.first);
    const auto [secondLow, secondHigh] = extentOf(fact.second);
    Recipe *apart =
        build.binary(Op::Or, atMost(firstHigh, secondLow), atMost(secondHigh, firstLow));
    if (fact.mayTrail) {
      const auto trailsAt = [&](Recipe *iteration) {
        return atMost(at(fact.second.high, fact.second.highStride, iteration),
                      at(fact.first.low, fact.first.lowStride, build.add(iteration, 1)));
      };
      apart = build.binary(Op::Or, apart, build.binary(Op::And, trailsAt(first_), trailsAt(last_)));
    }
    require(apart, aliasGuard);
  }

  void test(const assume::RowsFit &fact) {
    ScalarEvolution &evolution = lowered.source.analyses.evolution;
    const auto withinRow = [&](const Footprint &bytes) {
      return extentOf({evolution.getMinusSCEV(bytes.low, fact.first.low),
                       evolution.getMinusSCEV(bytes.lowStride, fact.stride),
                       evolution.getMinusSCEV(bytes.high, fact.first.low),
                       evolution.getMinusSCEV(bytes.highStride, fact.stride)});
    };
    const auto [firstLow, firstHigh] = withinRow(fact.first);
    const auto [secondLow, secondHigh] = withinRow(fact.second);
    Recipe *span = build.sub(build.intrinsic(Intrinsic::smax, {firstHigh, secondHigh}),
                             build.intrinsic(Intrinsic::smin, {firstLow, secondLow}));
    require(atMost(span, magnitude(fact.stride)), "row guard");
  }

  void test(const assume::ColumnsFit &fact) {
    Recipe *further =
        build.intrinsic(Intrinsic::umin, {build.sub(last_, first_), build.index(lanes() - 1)});
    require(atMost(build.add(build.mul(further, std::abs(fact.stride)), fact.bytes),
                   magnitude(fact.pitch)),
            "row guard");
  }

private:
  /// Addresses are compared as signed numbers, so that a bound below zero stays low.
  Recipe *atMost(Recipe *left, Recipe *right) {
    return build.compare(CmpInst::ICMP_SLE, left, right);
  }

  Recipe *at(const SCEV *start, const SCEV *stride, Recipe *iteration) {
    return build.add(valueOf(start), build.mul(iteration, valueOf(stride)));
  }

  std::pair<Recipe *, Recipe *> extentOf(const Footprint &bytes) {
    const auto extreme = [&](const SCEV *start, const SCEV *stride, bool isHighest) {
      if (const auto known = constantOf(stride))
        return at(start, stride, (*known > 0) == isHighest ? last_ : first_);
      return build.intrinsic(isHighest ? Intrinsic::smax : Intrinsic::smin,
                             {at(start, stride, first_), at(start, stride, last_)});
    };
    return {extreme(bytes.low, bytes.lowStride, false),
            extreme(bytes.high, bytes.highStride, true)};
  }

  Recipe *first_;
  Recipe *last_;
};

} // namespace

Recipe *buildGuard(Lowered &lowered) {
  FixedTests tests(lowered);
  return tests.run(tests);
}

Recipe *buildGuard(Lowered &lowered, Recipe *first, Recipe *end) {
  RangeTests tests(lowered, first, end);
  return tests.run(tests);
}

} // namespace lanewise::vectorize
