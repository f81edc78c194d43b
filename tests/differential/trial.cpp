#include "tests/differential/trial.hpp"

#include "support/number.hpp"

#include <fmt/core.h>
#include <lanewise/value.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace lanewise::differential {
namespace {

using rig::Placement;
using Visitor = std::function<void(const Trial &)>;

/// Two full steps at the largest width and interleave.
constexpr std::size_t longestSweep = 2 * 64 * 8;

/// Every small size, and those on either side of each larger step.
std::set<std::size_t> sizesUpTo(std::size_t full) {
  std::set<std::size_t> sizes{full};
  for (std::size_t n = 0; n <= 35; ++n)
    sizes.insert(n);
  for (std::size_t step = 64; step <= longestSweep; step *= 2)
    sizes.insert({step * 3 / 4, step - 1, step, step + 1, step + 2, step + step / 4 + 3});
  sizes.erase(sizes.upper_bound(full), sizes.end());
  return sizes;
}

bool isUnrestrictedArray(const Type &type) {
  return type.indirection == 1 && type.spelling.find("restrict") == std::string::npos;
}

/// Whether C lets these types name the same memory, and any bytes are a value of both.
bool mayAlias(Kind a, Kind b) {
  return a == b || (isInteger(a) && isInteger(b) &&
                    (sizeOf(a) == sizeOf(b) || sizeOf(a) == 1 || sizeOf(b) == 1));
}

void visitShifts(const rig::Inputs &inputs, const Signature &signature, std::size_t writer,
                 std::size_t other, const Visitor &visit) {
  const rig::Buffer &moved = inputs.buffers[inputs.arguments[writer].buffer.value()];
  const rig::Buffer &kept = inputs.buffers[inputs.arguments[other].buffer.value()];
  const std::ptrdiff_t unit = std::max(sizeOf(moved.kind), sizeOf(kept.kind));
  const std::ptrdiff_t lowest = -std::ssize(moved.bytes) / unit;
  const std::ptrdiff_t highest = std::ssize(kept.bytes) / unit;
  // The extremes share one element or just touch, where a guard that is off by one shows.
  std::set<std::ptrdiff_t> shifts{lowest, lowest + 1, 0, highest - 1, highest};
  for (const int distance : {1, 2, 3, 7, 8, 15, 16, 31, 63, 127})
    shifts.insert({-distance, distance});
  for (const std::ptrdiff_t shift : shifts)
    if (shift >= lowest && shift <= highest)
      visit({rig::overlap(inputs, writer, other, shift * unit), Placement::AtEnd,
             fmt::format("{} starts {} bytes after {}", signature.parameters[writer].name,
                         shift * unit, signature.parameters[other].name)});
}

void visitOverlaps(const rig::Inputs &inputs, const Signature &signature, const Visitor &visit) {
  for (std::size_t writer = 0; writer < signature.parameters.size(); ++writer)
    for (std::size_t other = 0; other < signature.parameters.size(); ++other) {
      const Type &a = signature.parameters[writer].type;
      const Type &b = signature.parameters[other].type;
      if (isUnrestrictedArray(a) && isUnrestrictedArray(b) && mayAlias(a.kind, b.kind) &&
          !a.readOnly && (b.readOnly || other < writer))
        visitShifts(inputs, signature, writer, other, visit);
    }
}

} // namespace

void forEachTrial(const rig::KernelFile &file, const Signature &signature,
                  std::optional<std::size_t> size, const Visitor &visit) {
  const std::size_t full = rig::makeInputs(file, signature).n;
  const std::set<std::size_t> sizes = size ? std::set{*size} : sizesUpTo(full);
  constexpr std::array placements{std::pair{Placement::AtEnd, "arrays end at a guard page"},
                                  std::pair{Placement::AtStart, "arrays start at a guard page"},
                                  std::pair{Placement::Misaligned, "arrays are misaligned"}};
  for (const std::size_t n : sizes) {
    // A kernel without a size has only its values to vary.
    const unsigned rounds = full == 0 ? 16 : 1;
    for (unsigned seed = 0; seed < rounds * placements.size(); ++seed) {
      const auto [placement, layout] = placements[seed % placements.size()];
      visit({rig::makeInputs(file, signature, n, seed), placement, layout});
    }
  }

  const auto pointsIntoAnother = [](const rig::Clause &clause) { return !clause.base.empty(); };
  if (!file.mayOverlap || std::ranges::any_of(file.clauses, pointsIntoAnother))
    return;
  for (const std::size_t n :
       std::set{std::min(full, 16UL), std::min(full, 35UL), std::min(full, 323UL)})
    if (sizes.contains(n))
      visitOverlaps(rig::makeInputs(file, signature, n), signature, visit);
}

} // namespace lanewise::differential
