// Reassociation is backward stable: it gives what exact arithmetic would give for inputs that are
// off by a few ULPs, or by up to k ULPs in a sum of k terms. So the scalar code runs again on
// inputs that are nudged that far, and each element may differ by a multiple of how far it moves:
//
//     x[i] - y[i]            moves by ULPs of x[i], however small it is itself
//     (x[i] + 1e8f) - 1e8f   does not move, so x[i] in its place is wrong
//
// Sums round far better than their worst case, which would hide a lost term. So a long nudge is
// made both ways. The sum of the two movements has no linear part, and what is left is the scalar
// code's own rounding error. It counts only for an element that is shown to have that many terms.
//
// Halves are mostly only stored, and computed with as floats. Their ULPs, which would hide almost
// anything, count only where results are seen to be rounded to halves.
#include "runtime/trial/leeway.hpp"

#include "jit/settings.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "support/element.hpp"
#include "support/short_float.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

namespace lanewise {
namespace {

/// Twice the error of glibc's vector math.
constexpr double fewUlps = 8;
/// A half has so few bits that it is allowed, and nudged by, this many where a float has those.
constexpr double fewUlpsOfHalves = 2;
/// How many times its movement an element may differ by.
constexpr double margin = 4;
/// The nudges of one length.
constexpr unsigned trials = 8;
/// Each length of nudge is this many times the one before.
constexpr double growth = 16;
/// The most that an input changes by, as a share of itself.
constexpr double largestNudge = 0.25;
/// Nothing shows how often a number is used, as a step is, so its nudges stay short of this.
constexpr double mostUlpsOfNumbers = 0x1p15;
/// An integer argument may be a count of terms, or else something like a seed.
constexpr double largestCount = 0x1p20;

/// Evenly spread from 0 to 1, and the same for the same keys.
double draw(std::uint64_t trial, std::uint64_t argument, std::uint64_t index) {
  const std::array keys{trial, argument, index};
  const llvm::ArrayRef bytes(reinterpret_cast<const std::uint8_t *>(keys.data()), sizeof keys);
  return static_cast<double>(llvm::xxh3_64bits(bytes) >> 11) * 0x1p-53;
}

double epsilonOf(Kind half) { return std::ldexp(1, -ShortFloat::of(half).fractionBits); }

/// Among its floats.
double largestIn(const Array &array) {
  double largest = 0;
  forEachPart(array.element(), array.size(), [&](Kind kind, std::size_t offset) {
    if (isFloat(kind))
      largest = std::max(largest, magnitudeOf(loadNumber(kind, &array.bytes()[offset])));
  });
  return largest;
}

double termsIn(const Array &array) { return array.size() * countNumbers(array.element()); }

} // namespace

/// The search for what explains the deviations of one call. It ends as soon as all are explained.
class Leeway::Inquiry {
public:
  Inquiry(const Leeway &leeway, const Signature &signature, std::span<const Output> expected,
          std::vector<Deviation> deviations)
      : leeway_(leeway), signature_(signature), expected_(expected), open_(std::move(deviations)) {
    for (const Output &output : expected)
      measure(output.values.element(), termsIn(output.values));
    for (const Parameter &parameter : signature.parameters)
      if (const auto given = leeway.arguments_.find(parameter.name);
          given != leeway.arguments_.end())
        survey(parameter, given->second);
    for (const Kind half : halves_)
      if (const ShortFloat format = ShortFloat::of(half);
          llvm::all_of(open_, [&](const Deviation &each) {
            return format.decode(format.encode(each.expected)) == each.expected;
          }))
        roundedTo_ = half;
  }

  std::vector<Deviation> conclude() && {
    allowOwnUlps();
    for (unsigned trial = 0; trial < trials; ++trial)
      nudge(Inputs::All, fewUlps, trial, [](const Deviation &, double up, double down) {
        return std::max(std::abs(up), std::abs(down));
      });
    for (double ulps = fewUlps; ulps < length_ && ulps * ulp_ < largestNudge;) {
      ulps = std::min({ulps * growth, length_, largestNudge / ulp_});
      allowSums(ulps);
      for (unsigned trial = 0; trial < trials && ulps <= mostUlpsOfNumbers; ++trial)
        nudge(Inputs::Numbers, ulps, trial,
              [](const Deviation &, double up, double down) { return std::abs(up + down); });
    }
    return std::move(open_);
  }

private:
  enum class Inputs : std::uint8_t { Arrays, Numbers, All };
  /// The share of itself by which a float of the nth input changes.
  using Change = llvm::function_ref<double(std::size_t nth, std::size_t index, Kind)>;
  /// What to make of an element's movements under a nudge and under its opposite.
  using Reading = llvm::function_ref<double(const Deviation &, double up, double down)>;

  struct Input {
    std::string_view name;
    Element element;
    Inputs group;
  };

  void measure(const Element &element, double length) {
    length_ = std::max(length_, length);
    for (const Kind half : {Kind::Float16, Kind::BFloat16})
      if (hasPart(element, half))
        halves_.insert(half);
    if (hasPart(element, Kind::Float32) || !halves_.empty()) {
      ulp_ = std::numeric_limits<float>::epsilon();
      tiniest_ = std::numeric_limits<float>::denorm_min();
    }
  }

  void survey(const Parameter &parameter, const Value &value) {
    const auto *array = std::get_if<Array>(&value);
    const Kind kind = parameter.type.kind;
    // A host's structs may have come without their fields.
    Array elements = array ? *array : scalarArray(value, kind);
    if (parameter.type.record)
      elements = elements.as(parameter.type.record);
    const bool mayCount = !array && !isFloat(partOf(kind));
    measure(elements.element(),
            mayCount ? std::min(magnitudeOf(value), largestCount) : termsIn(elements));
    if (!leeway_.constants_.contains(parameter.name) && largestIn(elements) > 0)
      inputs_.push_back(
          {parameter.name, elements.element(), array ? Inputs::Arrays : Inputs::Numbers});
  }

  [[nodiscard]] static bool isIn(const Input &input, Inputs group) {
    return group == Inputs::All || input.group == group;
  }

  void dropExplained() {
    std::erase_if(open_, [](const Deviation &each) {
      return std::abs(each.actual - each.expected) <= each.allowed;
    });
  }

  /// What needs no rerun: the usual error of a sum whose terms do not cancel.
  void allowOwnUlps() {
    // Without a float to nudge, only its neighbours say how large an element's terms may be.
    std::vector<double> scales;
    for (const Output &output : expected_)
      scales.push_back(inputs_.empty() ? largestIn(output.values) : 0);
    // The 1 in `exp(x) - 1` and `1 + tanh(x)` is no input, and vector math is off by ULPs of it.
    const double least = fewUlps * (leeway_.callsVectorMath_ ? ulp_ : tiniest_);
    const double share = (fewUlps + 2 * std::sqrt(length_)) * ulp_;
    for (Deviation &each : open_) {
      each.allowed = std::max(least, share * std::max(each.magnitude, scales[each.output]));
      if (const Kind half = isHalf(each.kind) ? each.kind : roundedTo_; isHalf(half))
        each.allowed += fewUlpsOfHalves *
                        std::max(epsilonOf(half) * each.magnitude, ShortFloat::of(half).decode(1));
    }
    dropExplained();
  }

  /// A float that would overflow stays as it is.
  static void scale(const Array &input, std::size_t nth, Change change) {
    std::size_t index = 0;
    forEachPart(input.element(), input.size(), [&](Kind kind, std::size_t offset) {
      std::byte *place = writableBytes(input) + offset;
      if (isFloat(kind))
        std::ignore = storeNumber(std::get<double>(loadNumber(kind, place)) *
                                      (1 + change(nth, index++, kind)),
                                  kind, false, place);
    });
  }

  /// The share of itself by which a nudge of this length changes a float at most.
  [[nodiscard]] double shareFor(double ulps, Kind kind) const {
    if (!isHalf(kind))
      return ulps * ulp_;
    const double shortest = fewUlpsOfHalves * epsilonOf(kind);
    return isHalf(roundedTo_) ? std::min(shortest * ulps / fewUlps, largestNudge)
                              : std::max(shortest, ulps * ulp_);
  }

  /// The scalar code's outputs for changed inputs, if it gets through them.
  [[nodiscard]] std::optional<std::vector<Output>> rerun(Inputs group, Change change) const {
    if (open_.empty() ||
        llvm::none_of(inputs_, [&](const Input &input) { return isIn(input, group); }))
      return std::nullopt;
    Arguments near = copyWithLayout(leeway_.arguments_);
    for (const auto [nth, input] : llvm::enumerate(inputs_)) {
      if (!isIn(input, group))
        continue;
      Value &value = near.find(input.name)->second;
      const auto *array = std::get_if<Array>(&value);
      const Array elements =
          array ? array->as(input.element) : scalarArray(value, input.element.kind);
      scale(elements, nth, change);
      if (!array)
        value = elementAt(elements, 0);
    }
    try {
      return outputsOf(signature_, leeway_.rerun_(near));
    } catch (const Error &error) {
      // A kernel may count on exact values, as on a sentinel. Such a run explains nothing.
      if (error.code() == ErrorCode::Interrupted)
        throw;
      return std::nullopt;
    }
  }

  [[nodiscard]] static double movement(const Deviation &each, std::span<const Output> outputs) {
    return std::get<double>(
               loadNumber(each.kind, &outputs[each.output].values.bytes()[each.offset])) -
           each.expected;
  }

  /// Each trial nudges half of the elements, and the next the other half. So a sentinel comes
  /// through one of the two.
  void nudge(Inputs group, double ulps, unsigned trial, Reading read) {
    const auto step = [&](std::size_t nth, std::size_t index, Kind kind) {
      const double drawn = draw(static_cast<std::uint64_t>(ulps) * trials + trial / 2, nth, index);
      const double signedShare = 4 * (drawn - 0.5 * (trial % 2)) - 1;
      if (std::abs(signedShare) > 1)
        return 0.0;
      return shareFor(ulps, kind) * std::copysign(0.5 + std::abs(signedShare) / 2, signedShare);
    };
    const auto up = rerun(group, step);
    if (!up)
      return;
    const auto down = rerun(group, [&](std::size_t nth, std::size_t index, Kind kind) {
      return -step(nth, index, kind);
    });
    if (!down)
      return;
    for (Deviation &each : open_)
      if (const double moved = read(each, movement(each, *up), movement(each, *down));
          std::isfinite(moved))
        each.allowed = std::max(each.allowed, margin * moved);
    dropExplained();
  }

  void allowSums(double terms) {
    // Two sparse sets of places, which have none in common, both reach only a sum of many terms.
    const double density = std::min(64 / terms, 0.25);
    const auto reach = [&](double from) {
      return rerun(Inputs::Arrays, [&](std::size_t, std::size_t index, Kind) {
        const double drawn = draw(static_cast<std::uint64_t>(terms), inputs_.size(), index);
        return drawn >= from && drawn < from + density ? -largestNudge : 0;
      });
    };
    const auto first = reach(0);
    const auto second = first ? reach(density) : std::nullopt;
    if (!second)
      return;
    const auto isSum = [&](const Deviation &each) {
      return movement(each, *first) != 0 && movement(each, *second) != 0;
    };
    for (unsigned trial = 0; trial < trials && llvm::any_of(open_, isSum); ++trial)
      nudge(Inputs::Arrays, terms, trial, [&](const Deviation &each, double up, double down) {
        // Lanes can build up sums that cancel at once in the scalar order, as when signs alternate.
        const double inLanes = 2 * std::abs(up - down) / std::sqrt(terms);
        return isSum(each) ? std::max(std::abs(up + down), inLanes) : 0;
      });
  }

  const Leeway &leeway_;
  const Signature &signature_;
  std::span<const Output> expected_;
  /// The deviations that are not yet explained.
  std::vector<Deviation> open_;
  /// The floats that can be nudged.
  std::vector<Input> inputs_;
  /// The most terms that a sum is likely to have.
  double length_ = 1;
  /// The kinds of halves in the call, and the one that holds every deviating result, if any does.
  std::set<Kind> halves_;
  Kind roundedTo_ = Kind::Void;
  /// Both are those of the narrowest float in the call, where a half counts as a `float`.
  double ulp_ = std::numeric_limits<double>::epsilon();
  double tiniest_ = std::numeric_limits<double>::denorm_min();
};

double magnitudeOf(const Value &value) {
  std::complex<double> number;
  return storeNumber(value, Kind::Complex128, false, &number) && std::isfinite(std::abs(number))
             ? std::abs(number)
             : 0;
}

std::vector<Output> outputsOf(const Signature &signature, const CallResult &call) {
  std::vector<Output> outputs;
  if (const Kind kind = signature.result.kind; kind != Kind::Void)
    outputs.push_back({{}, scalarArray(call.result, kind)});
  for (const auto &[name, values] : call.outputs)
    outputs.push_back({name, values});
  return outputs;
}

Leeway::Leeway(const jit::Settings &settings, std::string_view code, Arguments arguments,
               Rerun rerun)
    : arguments_(std::move(arguments)), rerun_(std::move(rerun)),
      // The vector function ABI starts each name so.
      callsVectorMath_(llvm::StringRef(code).contains("_ZGV")) {
  for (const auto &[name, value] : settings.constants)
    constants_.insert(name);
}

std::vector<Deviation> Leeway::unexplained(const Signature &signature,
                                           std::span<const Output> expected,
                                           std::vector<Deviation> deviations) const {
  return Inquiry(*this, signature, expected, std::move(deviations)).conclude();
}

} // namespace lanewise
