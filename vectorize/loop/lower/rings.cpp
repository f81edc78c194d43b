// Accesses to `array[i % period]`, as in ring buffers and repeating keys. A vector's elements are
// consecutive unless it crosses the end of the array.
//
// For loads, the elements around the end are copied to the stack once, so that crossing is only a
// choice of address, however short the period is. A store that crosses goes lane by lane.
#include "vectorize/loop/lower/techniques.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class RingAccess {
public:
  RingAccess(Step &step, Recipe *access, const Access &info)
      : step_(step), build_(step.build), access_(access), bytes_(info.bytes),
        period_(step.uniform(info.ring->period)) {
    const Address address = Address::of(access->operand(0));
    base_ = step.addressIn(address, 0, address.varyingTerm());
    Recipe *counter = inductionAt(step.lowered, info.ring->counter, step.firstIteration());
    phase_ = remainder(build_.resize(counter, 64));
    advance_ = remainder(build_.index(step.width));

    Recipe *phi = step.carry(phase_);
    Recipe *next = phi;
    positions_ = step.eachPart(
        [&](unsigned) { return std::exchange(next, wrapped(build_.add(next, advance_))); });
    phi->addOperand(next);
    step.note("periodic index", phi);
  }

  void load() {
    Recipe *seam = build_.ahead(step_.loop(), [&] { return copySeam(); });
    // Position `period - width` is the seam's first element.
    seam = build_.offset(seam, build_.sub(build_.index(step_.width), period_), bytes_);
    step_.define(access_, step_.eachPart([&](unsigned part) {
      Recipe *array = build_.select(crosses(part), seam, base_);
      return build_.load(step_.vectorType(access_->type()),
                         build_.offset(array, positions_[part], bytes_));
    }));
  }

  void store() {
    constexpr double rarely = 0.05;
    for (unsigned part = 0; part < step_.parts; ++part) {
      Recipe *value = step_.vector(access_->operand(1), part);
      build_.when(build_.invert(crosses(part)), {}, [&] {
        build_.store(build_.offset(base_, positions_[part], bytes_), value, nullptr,
                     access_->details);
        return Recipes();
      });
      build_.when(
          crosses(part), {},
          [&] {
            Recipes addresses;
            for (Recipe *at = positions_[part]; addresses.size() < step_.width;
                 at = wrapped(build_.add(at, 1)))
              addresses.push_back(build_.offset(base_, at, bytes_));
            storeLanes(step_, addresses, value, nullptr, access_->details);
            return Recipes();
          },
          rarely);
    }
  }

private:
  Recipe *remainder(Recipe *value) {
    return build_.ahead(step_.loop(), [&] { return build_.binary(Op::URem, value, period_); });
  }

  /// For a position below twice the period.
  Recipe *wrapped(Recipe *position) {
    return build_.intrinsic(Intrinsic::umin, {position, build_.sub(position, period_)});
  }

  Recipe *crosses(unsigned part) {
    return build_.compare(CmpInst::ICMP_SGT, positions_[part], build_.sub(period_, step_.width));
  }

  /// A vector's worth of elements on each side of the end. Those that the loop never reaches may
  /// not exist, and its first element stands in for them.
  Recipe *copySeam() {
    const unsigned count = 2 * step_.width;
    Recipe *seam = build_.scratch(count * bytes_);
    Recipe *remaining = build_.sub(step_.lowered.end, step_.firstIteration());
    Recipe *start = wrapped(build_.sub(period_, advance_));
    Recipe *loop = build_.openLoop();
    loop->frequency = count;
    Recipe *slot = build_.phi(loop, build_.index(0));
    Recipe *position = build_.phi(loop, start);
    Recipe *wait = wrapped(build_.add(position, build_.sub(period_, phase_)));
    Recipe *source =
        build_.select(build_.compare(CmpInst::ICMP_ULT, wait, remaining), position, phase_);
    build_.store(build_.offset(seam, slot, bytes_),
                 build_.load(access_->type(), build_.offset(base_, source, bytes_), nullptr,
                             access_->details));
    slot->addOperand(build_.add(slot, 1));
    position->addOperand(wrapped(build_.add(position, 1)));
    build_.breakIf(build_.compare(CmpInst::ICMP_EQ, slot->operand(1), count));
    build_.close();
    return seam;
  }

  Step &step_;
  Builder &build_;
  Recipe *access_;
  unsigned bytes_;
  Recipe *period_;
  Recipe *base_ = nullptr;
  /// The position of the stage's first iteration, and how far a vector moves it.
  Recipe *phase_ = nullptr;
  Recipe *advance_ = nullptr;
  Recipes positions_;
};

} // namespace

bool lowerRingLoad(Step &step, Recipe *load) {
  const Access &access = step.source.accessOf(load);
  if (!access.ring || access.hasDependence || step.isMasked || step.width == 1)
    return false;
  RingAccess(step, load, access).load();
  return true;
}

bool lowerRingStore(Step &step, Recipe *store) {
  const Access &access = step.source.accessOf(store);
  if (!access.ring || step.isMasked || step.width == 1)
    return false;
  RingAccess(step, store, access).store();
  return true;
}

} // namespace lanewise::vectorize
