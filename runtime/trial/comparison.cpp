#include "runtime/trial/comparison.hpp"

#include "runtime/number.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>
#include <cmath>

namespace lanewise {
namespace {

using Sequence = llvm::function_ref<Value(std::size_t)>;

bool identical(const Value &a, const Value &b) {
  if (const auto *x = std::get_if<double>(&a)) {
    const double y = std::get<double>(b);
    return std::isnan(*x) ? std::isnan(y) : *x == y && std::signbit(*x) == std::signbit(y);
  }
  if (const auto *x = std::get_if<std::int64_t>(&a))
    return *x == std::get<std::int64_t>(b);
  return std::get<std::uint64_t>(a) == std::get<std::uint64_t>(b);
}

Comparison compare(std::string output, Kind kind, std::size_t size, Sequence expected,
                   Sequence actual, double tolerance) {
  Comparison verdict;
  verdict.output = std::move(output);
  verdict.kind = kind;
  verdict.size = size;
  double scale = 1;
  for (std::size_t index = 0; isFloat(kind) && index < size; ++index)
    if (const double number = std::get<double>(expected(index)); std::isfinite(number))
      scale = std::max(scale, std::abs(number));

  for (std::size_t index = 0; index < size; ++index) {
    const Value wanted = expected(index);
    const Value found = actual(index);
    if (identical(wanted, found))
      continue;
    ++verdict.different;
    if (isFloat(kind)) {
      const double error = std::abs(std::get<double>(wanted) - std::get<double>(found)) / scale;
      verdict.largestError = std::max(verdict.largestError, error);
      if (tolerance > 0 && error <= tolerance)
        continue;
    }
    if (verdict.wrong++ == 0)
      verdict.firstWrong = Comparison::Mismatch{index, wanted, found};
  }
  return verdict;
}

} // namespace

std::vector<Comparison> compareCalls(const Signature &signature, const CallResult &expected,
                                     const CallResult &actual, double tolerance) {
  std::vector<Comparison> verdicts;
  if (signature.result.kind != Kind::Void)
    verdicts.push_back(compare(
        {}, signature.result.kind, 1, [&](std::size_t) { return expected.result; },
        [&](std::size_t) { return actual.result; }, tolerance));
  for (const auto &[name, wanted] : expected.outputs) {
    const Array &found = actual.outputs.at(name);
    verdicts.push_back(compare(
        name, wanted.kind(), wanted.size(),
        [&](std::size_t index) { return elementAt(wanted, index); },
        [&](std::size_t index) { return elementAt(found, index); }, tolerance));
  }
  return verdicts;
}

} // namespace lanewise
