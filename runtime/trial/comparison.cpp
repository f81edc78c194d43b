#include "runtime/trial/comparison.hpp"

#include "support/number.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise {
namespace {

bool identical(const Value &a, const Value &b) {
  if (const auto *x = std::get_if<double>(&a)) {
    const double y = std::get<double>(b);
    return std::isnan(*x) ? std::isnan(y) : *x == y && std::signbit(*x) == std::signbit(y);
  }
  if (const auto *x = std::get_if<std::int64_t>(&a))
    return *x == std::get<std::int64_t>(b);
  return std::get<std::uint64_t>(a) == std::get<std::uint64_t>(b);
}

bool isFinite(const Value &value) {
  const auto *real = std::get_if<double>(&value);
  return real && std::isfinite(*real);
}

void countWrong(Comparison &verdict, const Comparison::Mismatch &mismatch) {
  if (verdict.wrong++ == 0 || mismatch.index < verdict.firstWrong->index)
    verdict.firstWrong = mismatch;
}

} // namespace

Options referenceOptions() { return {{"optimize", "off"}}; }

std::vector<Comparison> compareCalls(const Signature &signature, const CallResult &expected,
                                     const CallResult &actual,
                                     const std::optional<Leeway> &leeway) {
  const std::vector<Output> wanted = outputsOf(signature, expected);
  const std::vector<Output> found = outputsOf(signature, actual);
  std::vector<Comparison> verdicts;
  std::vector<Deviation> deviations;
  for (std::size_t output = 0; output < wanted.size(); ++output) {
    Comparison &verdict = verdicts.emplace_back();
    verdict.output = wanted[output].name;
    verdict.kind = wanted[output].values.kind();
    verdict.size = wanted[output].values.size();
    verdict.isRelaxed = leeway.has_value();
    for (std::size_t index = 0; index < verdict.size; ++index) {
      const Value right = elementAt(wanted[output].values, index);
      const Value got = elementAt(found.at(output).values, index);
      if (identical(right, got))
        continue;
      ++verdict.different;
      if (isFinite(right) && isFinite(got)) {
        const double a = std::get<double>(right);
        const double b = std::get<double>(got);
        if (const double scale = std::max(std::abs(a), std::abs(b)); scale > 0)
          verdict.largestError = std::max(verdict.largestError, std::abs(a - b) / scale);
        if (leeway) {
          deviations.push_back({output, index, a, b});
          continue;
        }
      }
      countWrong(verdict, {index, right, got});
    }
  }
  if (leeway)
    for (const Deviation &each : leeway->unexplained(signature, wanted, std::move(deviations)))
      countWrong(verdicts[each.output], {each.index, each.expected, each.actual, each.allowed});
  return verdicts;
}

} // namespace lanewise
