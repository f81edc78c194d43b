#include "bench/graphs/writer.hpp"

using fmt::format;

namespace lanewise::graphs {
namespace {

/// A node of the expression that all lanes follow. Its operands come earlier in the list.
struct Step {
  enum class Kind : std::uint8_t { Load, Constant, Operation };

  Kind kind = Kind::Load;
  unsigned operation = 0;
  unsigned left = 0;
  unsigned right = 0;
  /// Lane k reads element start + stride * (k ^ swizzle), or the right operand of lane k ^ swizzle.
  unsigned start = 0;
  unsigned stride = 1;
  unsigned swizzle = 0;
};

class ScalarGraph {
public:
  explicit ScalarGraph(std::uint32_t seed)
      : ir_(seed, /*hasHazards=*/true), lanes_(ir_.pick<unsigned>({2, 3, 4, 4, 5, 7, 8, 8, 16})),
        slips_(ir_.pick<unsigned>({4, 12, 1000})) {}

  Graph write() {
    for (unsigned count = 3 + ir_.below(6); steps_.size() < count;)
      steps_.push_back(nextStep(steps_.size() + 1 == count));
    values_.assign(steps_.size(), std::vector<Operand>(lanes_));
    const unsigned ending = ir_.below(5);
    if (ending == 0)
      reduce();
    else if (ending == 1)
      gather();
    else
      storeEach(/*isEager=*/ending == 2);
    // A scalar with a user outside the vector code.
    if (ir_.oneIn(3)) {
      const unsigned step = ir_.below(steps_.size());
      ir_.store(valueOf(step, ir_.below(lanes_)), 0, 40);
    }
    return ir_.finish(ir_.oneIn(3));
  }

private:
  Step nextStep(bool isLast) {
    Step step;
    step.swizzle = ir_.oneIn(4) ? ir_.below(4) : 0;
    if (steps_.size() < 2 || (!isLast && ir_.oneIn(4))) {
      step.kind = !steps_.empty() && ir_.oneIn(3) ? Step::Kind::Constant : Step::Kind::Load;
      step.start = ir_.below(32);
      step.stride = ir_.pick<unsigned>({1, 1, 1, 1, 2, 0});
      return step;
    }
    step.kind = Step::Kind::Operation;
    step.operation = ir_.below(ir_.oneIn(2) ? 7 : Writer::operations);
    step.left = steps_.size() - 1;
    step.right = ir_.below(steps_.size());
    return step;
  }

  Operand compute(const Step &step, unsigned lane) {
    if (step.kind == Step::Kind::Constant)
      return ir_.constant(0);
    if (step.kind == Step::Kind::Load)
      return ir_.load(0, step.start + step.stride * (lane ^ step.swizzle));
    Operand left = valueOf(step.left, lane);
    if (ir_.oneIn(slips_))
      return left;
    Operand right = valueOf(step.right, (lane ^ step.swizzle) % lanes_);
    if (ir_.oneIn(slips_))
      std::swap(left, right);
    const unsigned slip = ir_.oneIn(slips_) ? 1 + ir_.below(2) : 0;
    return ir_.apply((step.operation + slip) % Writer::operations, 0, left, right);
  }

  Operand valueOf(unsigned step, unsigned lane) {
    if (values_[step][lane].empty())
      values_[step][lane] = compute(steps_[step], lane);
    return values_[step][lane];
  }
  Operand resultOf(unsigned lane) { return valueOf(steps_.size() - 1, lane); }

  void reduce() {
    const auto operation = ir_.pick<unsigned>({0, 0, 5, 9, 11, 12});
    Operand total = resultOf(0);
    for (unsigned lane = 1; lane < lanes_; ++lane)
      total = ir_.apply(operation, 0, total, resultOf(lane));
    ir_.store(total, 0, 0);
  }

  void gather() {
    Operand vector = "poison";
    for (unsigned lane = 0; lane < lanes_; ++lane)
      vector = ir_.define(format("insertelement {} {}, {} {}, i32 {}", ir_.typeOf(lanes_), vector,
                                 ir_.lane, resultOf(lane), lane));
    ir_.store(vector, lanes_, 0);
  }

  void storeEach(bool isEager) {
    for (unsigned lane = 0; lane < lanes_ && !isEager; ++lane)
      resultOf(lane);
    const bool descends = ir_.oneIn(4);
    for (unsigned lane = 0; lane < lanes_; ++lane)
      ir_.store(resultOf(lane), 0, descends ? lanes_ - 1 - lane : lane);
  }

  Writer ir_;
  unsigned lanes_;
  /// One operation in this many differs from its step.
  unsigned slips_;
  std::vector<Step> steps_;
  std::vector<std::vector<Operand>> values_;
};

} // namespace

Graph scalarGraph(std::uint32_t seed) { return ScalarGraph(seed).write(); }

} // namespace lanewise::graphs
