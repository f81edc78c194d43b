#include "runtime/trial/comparison.hpp"

#include "support/element.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lanewise {
namespace {

/// Compares one output, part by part.
class Comparer {
public:
  Comparer(std::size_t position, const Output &expected, const Array &actual, bool isRelaxed)
      : position_(position), element_(expected.values.element()),
        expected_(expected.values.bytes().data()), actual_(actual.bytes().data()),
        isDifferent_(expected.values.size()), isWrong_(isDifferent_) {
    verdict_.output = expected.name;
    verdict_.size = expected.values.size();
    verdict_.isRelaxed = isRelaxed;
  }

  /// What only rounding could explain is left in `deviations`.
  void compare(std::vector<Deviation> &deviations) {
    forEachNumber(element_, verdict_.size, [&](Kind kind, std::size_t start) {
      for (std::size_t offset = start; offset < start + sizeOf(kind);
           offset += sizeOf(partOf(kind)))
        if (std::memcmp(expected_ + offset, actual_ + offset, sizeOf(partOf(kind))) != 0)
          judge(kind, start, offset, deviations);
    });
  }

  void countWrong(Kind kind, std::size_t offset, double allowed = 0) {
    isWrong_[offset / element_.size()] = true;
    if (offset > firstWrong_)
      return;
    firstWrong_ = offset;
    verdict_.firstWrong = {offset / element_.size(),
                           pathTo(element_, offset % element_.size()),
                           kind,
                           loadNumber(kind, expected_ + offset),
                           loadNumber(kind, actual_ + offset),
                           allowed};
  }

  Comparison conclude() {
    verdict_.different = std::ranges::count(isDifferent_, true);
    verdict_.wrong = std::ranges::count(isWrong_, true);
    return verdict_;
  }

private:
  /// The part at `offset`, of the number at `start`, has other bits.
  void judge(Kind kind, std::size_t start, std::size_t offset, std::vector<Deviation> &deviations) {
    const Kind part = partOf(kind);
    const auto floatAt = [&](const std::byte *bytes) {
      return std::get<double>(loadNumber(part, bytes + offset));
    };
    if (isFloat(part) && std::isnan(floatAt(expected_)) && std::isnan(floatAt(actual_)))
      return;
    isDifferent_[offset / element_.size()] = true;
    if (isFloat(part) && std::isfinite(floatAt(expected_)) && std::isfinite(floatAt(actual_))) {
      // The error of complex arithmetic is a share of the modulus, however small one part is.
      const double modulus = isComplex(kind) ? magnitudeOf(loadNumber(kind, expected_ + start)) : 0;
      const double a = floatAt(expected_);
      const double b = floatAt(actual_);
      const double magnitude = std::max(modulus, std::abs(a));
      if (const double scale = std::max(magnitude, std::abs(b)); scale > 0)
        verdict_.largestError = std::max(verdict_.largestError, std::abs(a - b) / scale);
      if (verdict_.isRelaxed) {
        deviations.push_back({position_, offset, part, a, b, magnitude});
        return;
      }
    }
    countWrong(part, offset);
  }

  std::size_t position_;
  Element element_;
  const std::byte *expected_;
  const std::byte *actual_;
  /// These two are by element.
  std::vector<bool> isDifferent_;
  std::vector<bool> isWrong_;
  std::size_t firstWrong_ = SIZE_MAX;
  Comparison verdict_;
};

} // namespace

Options referenceOptions() { return {{"optimize", "off"}}; }

std::vector<Comparison> compareCalls(const Signature &signature, const CallResult &expected,
                                     const CallResult &actual,
                                     const std::optional<Leeway> &leeway) {
  const std::vector<Output> wanted = outputsOf(signature, expected);
  const std::vector<Output> found = outputsOf(signature, actual);
  std::vector<Comparer> comparers;
  std::vector<Deviation> deviations;
  for (std::size_t output = 0; output < wanted.size(); ++output)
    comparers.emplace_back(output, wanted[output], found.at(output).values, leeway.has_value())
        .compare(deviations);
  if (leeway)
    for (const Deviation &each : leeway->unexplained(signature, wanted, std::move(deviations)))
      comparers[each.output].countWrong(each.kind, each.offset, each.allowed);
  std::vector<Comparison> verdicts(comparers.size());
  std::ranges::transform(comparers, verdicts.begin(), &Comparer::conclude);
  return verdicts;
}

} // namespace lanewise
