// Loads whose index is a counter in fixed point: fields of a bit width that is given at run time,
// and samples at a run-time rate.
//
//     x[(start + i * step) >> k]
//
// If the step is small, neighbouring lanes find their elements in one *window* of 16 bytes or of a
// register. That is loaded whole and permuted. A window starts with an element that the loop reads,
// and is used only if it ends no later than the last one, so it lies within the array. Larger steps
// and the last few elements are gathered.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/target/instructions.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include "vectorize/analysis/scaled_counter.hpp"
#include <numeric>
#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// How far past this load's element the loop is sure to read in the same iteration, if any load
/// that always runs has the same index and starts no later.
std::optional<std::int64_t> reachOf(const LoopPlan &source, const Address &address) {
  const auto sameTerm = [](const Address::Term &a, const Address::Term &b) {
    return a.index == b.index && a.scale == b.scale;
  };
  std::optional<std::int64_t> reach;
  for (const Recipe &other : source.body->body()) {
    if (!other.is(Op::Load) || other.mask())
      continue;
    const Address sure = Address::of(other.operand(0));
    if (sure.base == address.base && sure.constant <= address.constant &&
        std::ranges::equal(sure.terms, address.terms, sameTerm))
      reach =
          std::max(reach.value_or(INT64_MIN), sure.constant + other.bits() / 8 - address.constant);
  }
  return reach;
}

class Windows {
public:
  Windows(Step &step, Recipe *load, const Address &address, const ScaledCounter &index)
      : step_(step), build_(step.build), load_(load), address_(address), index_(index),
        scale_(index.scale), bytes_(load->bits() / 8), start_(wide(index.counter->operand(0))),
        pace_(wide(index.counter->operand(1))) {
    const TargetDescription &target = step.target;
    const unsigned whole = std::min(target.vectorBits / 8, step.width * bytes_);
    unit_ =
        std::min<unsigned>(std::gcd<std::int64_t>(scale_, bytes_), target.maskRegisters ? 8 : 4);
    // Blocks cost more loads, and leave fewer elements to be gathered at the end.
    const bool permutes = !target.neon && target.permutes(8 * unit_) && whole > blockBytes &&
                          (unit_ >= 4 || bytes_ == 8 || bytes_ == unit_);
    size_ = permutes ? whole : blockBytes;
    unit_ = permutes ? unit_ : 1;
    lanes_ = size_ / bytes_;
  }

  bool isPossible() const {
    return step_.target.byteShuffle && step_.width >= lanes_ && std::cmp_less_equal(scale_, bytes_);
  }

  /// Whether the step's elements lie in its windows, and those in the array.
  Recipe *holds(std::int64_t reach) const {
    const auto below = [&](Recipe *value, std::int64_t bound) {
      return build_.compare(CmpInst::ICMP_ULT, value, bound);
    };
    Recipe *repeats = build_.add(step_.lowered.plan.liveIn(step_.source.iterations), -1);
    Recipe *last = build_.add(start_, build_.mul(repeats, pace_));
    const std::int64_t top = std::int64_t{1} << index_.bits;
    const std::int64_t fastest = (((size_ - bytes_) / scale_) << index_.fraction) / (lanes_ - 1);
    Recipe *fits = below(pace_, fastest + 1);
    for (Recipe *test :
         {below(start_, top), below(repeats, std::int64_t{1} << 32), below(last, top)})
      fits = build_.binary(Op::And, fits, test);
    const std::int64_t spare = divideCeilSigned(size_ - reach, scale_) - 1;
    Recipe *end = build_.binary(Op::Shl, build_.add(elementAt(last), -spare), index_.fraction);
    end = build_.sub(end, build_.mul(pace_, step_.lanes() - lanes_));
    // LLVM would take a select that it can see apart, into a second test in each step.
    Recipe *bound = build_.ahead(step_.loop(), [&] {
      return build_.make(Op::Opaque, end->type(),
                         {build_.select(build_.freeze(fits), end, build_.index(INT64_MIN))});
    });
    return build_.compare(CmpInst::ICMP_SLT, positionAt(step_.iteration(), 0), bound);
  }

  Recipe *load(unsigned part) const {
    Recipe *first = build_.offset(step_.addressIn(address_, 0, address_.varyingTerm()),
                                  elementAt(positionAt(step_.iteration(), 0)), scale_);
    Recipes windows;
    for (unsigned lane = 0; lane < step_.width; lane += lanes_) {
      Recipe *distance =
          elementAt(build_.add(fractionAt(0), build_.mul(pace_, part * step_.width + lane)));
      windows.push_back(build_.load(build_.vectorType(8 * unit_, size_ / unit_),
                                    build_.offset(first, distance, scale_)));
    }
    Recipes pieces = native::registersOf(build_, step_.target, build_.concat(windows));
    for (auto [piece, units] :
         zip_equal(pieces, native::registersOf(build_, step_.target, unitsOf(part))))
      piece = size_ == blockBytes ? native::shuffleBytes(build_, step_.target, piece, units)
                                  : native::permute(build_, piece, units);
    step_.note("window", windows.front());
    return build_.bitCast(build_.concat(pieces), step_.vectorType(load_->type()));
  }

private:
  static constexpr unsigned blockBytes = TargetDescription::blockBits / 8;

  Recipe *wide(Recipe *value) const { return build_.resize(step_.uniform(value), 64); }
  Recipe *elementAt(Recipe *position) const {
    return build_.binary(Op::LShr, position, index_.fraction);
  }
  Recipe *positionAt(Recipe *iteration, unsigned lane) const {
    return build_.add(build_.mul(iteration, pace_), build_.add(start_, build_.mul(pace_, lane)));
  }

  /// If each step starts with the same fraction, all that follows from it leaves the loop.
  Recipe *fractionAt(unsigned lane) const {
    const unsigned period = 1U << index_.fraction;
    Recipe *iteration = step_.lanes() % period == 0 ? step_.firstIteration() : step_.iteration();
    return build_.binary(Op::And, positionAt(iteration, lane % period), period - 1);
  }

  /// Where in its window each unit of one part is.
  Recipe *unitsOf(unsigned part) const {
    const unsigned bits = std::max(32U, 8 * unit_);
    const auto spread = [&](Recipe *value) {
      return build_.splat(build_.resize(value, bits), step_.width);
    };
    Recipe *elements =
        elementAt(build_.add(spread(fractionAt(part * step_.width)),
                             build_.mul(build_.laneNumbers(bits, step_.width), spread(pace_))));
    if (lanes_ < step_.width)
      elements = build_.sub(elements,
                            build_.shuffle(elements, nullptr, step_.width,
                                           [&](unsigned lane) { return alignDown(lane, lanes_); }));
    const unsigned each = bytes_ / unit_;
    Recipe *starts = build_.resize(build_.mul(elements, scale_ / unit_), 8 * unit_);
    return build_.add(
        build_.shuffle(starts, nullptr, step_.width * each,
                       [&](unsigned unit) { return unit / each; }),
        build_.integers(8 * unit_, step_.width * each, [&](unsigned unit) { return unit % each; }));
  }

  Step &step_;
  Builder &build_;
  Recipe *load_;
  const Address &address_;
  ScaledCounter index_;
  std::int64_t scale_;
  unsigned bytes_;
  Recipe *start_;
  Recipe *pace_;
  /// The bytes of a window, and of the units that are permuted in it.
  unsigned size_ = 0;
  unsigned unit_ = 0;
  /// How many lanes share one.
  unsigned lanes_ = 0;
};

} // namespace

Recipes loadFromWindows(Step &step, Recipe *load, Recipe *mask) {
  const LoopPlan &source = step.source;
  const Address address = Address::of(load->operand(0));
  if (step.active(0) || !source.iterations || !source.breaks().empty() || !source.limits.empty() ||
      load->parent() != source.body || load->type()->isPointerTy())
    return {};
  const auto index = scaledCounterOf(source, address);
  const auto reach = index ? reachOf(source, address) : std::nullopt;
  if (!reach)
    return {};
  const Windows windows(step, load, address, *index);
  if (!windows.isPossible())
    return {};

  Builder &build = step.build;
  Recipe *holds = windows.holds(*reach);
  Recipe *fails = build.invert(holds);
  const Recipes none(step.parts, build.poison(step.vectorType(load->type())));
  const Recipes usual = build.when(holds, none, [&] {
    return step.eachPart([&](unsigned part) { return windows.load(part); });
  });
  return build.rarely(fails, usual, [&] {
    return step.eachPart([&](unsigned part) { return gather(step, load, part, mask); });
  });
}

} // namespace lanewise::vectorize
