#include "bench/graphs/writer.hpp"

#include <numeric>

using fmt::format;

namespace lanewise::graphs {
namespace {

class VectorGraph {
public:
  VectorGraph(std::uint32_t seed, bool hasHazards)
      : ir_(seed, hasHazards), lanes_(ir_.pick<unsigned>({128, 128, 256, 256, 512}) / ir_.bits),
        type_(ir_.typeOf(lanes_)) {}

  Graph write() {
    for (unsigned input = 0; input < 3; ++input)
      values_.push_back(ir_.load(lanes_, input * lanes_));
    const bool loops = ir_.oneIn(5);
    if (loops)
      openLoop();
    for (unsigned steps = 4 + ir_.below(12); steps > 0; --steps)
      values_.push_back(step());
    if (loops)
      closeLoop();
    ir_.store(values_.back(), lanes_, 0);
    if (ir_.oneIn(3))
      ir_.store(any(), lanes_, lanes_);
    Graph graph = ir_.finish(false);
    // Unrolled, the loops would outweigh all other graphs in a count of instructions.
    graph.text += "!0 = distinct !{!0, !{!\"llvm.loop.unroll.disable\"}}\n";
    return graph;
  }

private:
  Operand any() { return ir_.pick(values_); }
  /// Recent values are likelier, so that little of the graph is dead.
  Operand recent() { return ir_.oneIn(5) ? any() : values_.back(); }

  void openLoop() {
    ir_.append("  br label %loop\nloop:\n  %round = phi i32 [0, %entry], [%next, %loop]");
    values_.push_back(ir_.define(format("phi {} [{}, %entry], [%carried, %loop]", type_, any())));
  }

  void closeLoop() {
    ir_.append(format("  %carried = bitcast {0} {1} to {0}", type_, values_.back()));
    ir_.append("  %next = add i32 %round, 1\n  %again = icmp ult i32 %next, 100");
    ir_.append("  br i1 %again, label %loop, label %done, !llvm.loop !0\ndone:");
  }

  Operand shuffle(const std::string &type, const Operand &first, const Operand &second,
                  const std::vector<unsigned> &picks) {
    const Operand mask = Writer::vectorOf("i32", picks.size(), [&](unsigned lane) -> Operand {
      return ir_.hasHazards && ir_.oneIn(30) ? "poison" : std::to_string(picks[lane]);
    });
    return ir_.define(format("shufflevector {0} {1}, {0} {2}, <{3} x i32> {4}", type, first, second,
                             picks.size(), mask));
  }

  static std::vector<unsigned> picks(unsigned count,
                                     const std::function<unsigned(unsigned)> &pickOf) {
    std::vector<unsigned> result(count);
    for (unsigned lane = 0; lane < count; ++lane)
      result[lane] = pickOf(lane);
    return result;
  }

  /// Each of the usual patterns of one vector, or any permutation.
  std::vector<unsigned> pattern(unsigned lanes) {
    const unsigned amount = 1 + ir_.below(lanes - 1);
    switch (ir_.below(5)) {
    case 0:
      return picks(lanes, [&](unsigned lane) { return lanes - 1 - lane; });
    case 1:
      return picks(lanes, [&](unsigned lane) { return (lane + amount) % lanes; });
    case 2:
      return picks(lanes, [&](unsigned lane) { return lane ^ amount; });
    default:
      std::vector<unsigned> order = picks(lanes, std::identity());
      for (unsigned lane = 1; lane < lanes; ++lane)
        std::swap(order[lane], order[ir_.below(lane + 1)]);
      return order;
    }
  }

  Operand blend(const Operand &first, const Operand &second) {
    const bool alternates = ir_.oneIn(2);
    return shuffle(type_, first, second, picks(lanes_, [&](unsigned lane) {
                     return lane + (alternates ? lane % 2 : ir_.below(2)) * lanes_;
                   }));
  }

  Operand moveOneLane(const Operand &into) {
    const Operand from = any();
    const Operand scalar =
        ir_.define(format("extractelement {} {}, i32 {}", type_, from, ir_.below(lanes_)));
    return ir_.define(format("insertelement {} {}, {} {}, i32 {}", type_, into, ir_.lane, scalar,
                             ir_.below(lanes_)));
  }

  /// Works on one half, and puts it back beside a half of another vector.
  Operand throughHalves(const Operand &value) {
    const unsigned half = lanes_ / 2;
    const auto halfOf = [&](const Operand &whole) {
      const unsigned first = ir_.below(2) * half;
      return shuffle(type_, whole, "poison", picks(half, [&](unsigned k) { return first + k; }));
    };
    const Operand low = halfOf(value);
    const Operand high = halfOf(any());
    const Operand changed = ir_.apply(ir_.below(Writer::operations), half, low, high);
    return shuffle(ir_.typeOf(half), changed, high, picks(lanes_, std::identity()));
  }

  /// Floats are left out, since the bits of a NaN are not defined.
  Operand throughOtherLanes(const Operand &value) {
    const unsigned bits =
        ir_.bits == 64 || (ir_.bits > 8 && ir_.oneIn(2)) ? ir_.bits / 2 : 2 * ir_.bits;
    const unsigned lanes = lanes_ * ir_.bits / bits;
    const std::string type = Writer::shaped(format("i{}", bits), lanes);
    const Operand cut = ir_.define(format("bitcast {} {} to {}", type_, value, type));
    return ir_.define(
        format("bitcast {} {} to {}", type, shuffle(type, cut, "poison", pattern(lanes)), type_));
  }

  Operand move(const Operand &value) {
    const Operand other = any();
    switch (ir_.below(10)) {
    case 0:
      return shuffle(type_, value, other,
                     picks(lanes_, [&](unsigned) { return ir_.below(2 * lanes_); }));
    case 1:
      return shuffle(type_, value, other,
                     picks(lanes_, [&](unsigned lane) { return lane / 2 + lane % 2 * lanes_; }));
    case 2:
      return blend(value, other);
    case 3:
      return moveOneLane(value);
    case 4:
      return throughHalves(value);
    case 5:
      if (!ir_.isFloat)
        return throughOtherLanes(value);
      [[fallthrough]];
    default:
      return shuffle(type_, value, "poison", pattern(lanes_));
    }
  }

  Operand step() {
    const Operand value = recent();
    if (ir_.oneIn(2))
      return move(value);
    if (ir_.hasHazards && ir_.oneIn(4)) {
      const Operand negated = ir_.negate(lanes_, value);
      return ir_.oneIn(2) ? negated : blend(value, negated);
    }
    const auto operand = [&] { return ir_.oneIn(3) ? ir_.constant(lanes_) : any(); };
    const unsigned operation = ir_.below(Writer::operations);
    const Operand right = operand();
    Operand result = ir_.apply(operation, lanes_, value, right);
    if (!ir_.oneIn(5))
      return result;
    const Operand second = ir_.oneIn(2) ? right : operand();
    return blend(result, ir_.apply(operation ^ ir_.below(2), lanes_, value, second));
  }

  Writer ir_;
  unsigned lanes_;
  std::string type_;
  std::vector<Operand> values_;
};

} // namespace

Graph vectorGraph(std::uint32_t seed, bool hasHazards) {
  return VectorGraph(seed, hasHazards).write();
}

} // namespace lanewise::graphs
