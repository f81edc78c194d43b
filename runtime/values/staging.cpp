#include "runtime/values/staging.hpp"

#include "runtime/values/overlap.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>

namespace lanewise {
namespace {

/// A host and its workers see memory at addresses that agree only within a page.
constexpr std::uint64_t mostAlignment = 4096;

class Stager {
public:
  Stager(const jit::Kernel &kernel, const Allocator &allocate)
      : kernel_(kernel), allocate_(allocate) {}

  void stage(std::span<Value> values, const Reach &reach) && {
    std::vector<Placed> arrays;
    for (std::size_t position = 0; position < values.size(); ++position) {
      auto *array = std::get_if<Array>(&values[position]);
      if (!array)
        continue;
      positions_[array] = position;
      if (addressOf(*array))
        arrays.emplace_back(*array);
      else if (kernel_.premises[position].nonNull)
        copy({0, 0, {Placed(*array)}});
    }
    const auto canStay = [&](const Placed &each) {
      return each.start % alignmentOf(each) == 0 && (!reach || reach(*each.array));
    };
    for (const Cluster &cluster : clustersOf(std::move(arrays)))
      if (!std::ranges::all_of(cluster.members, canStay))
        copy(cluster);
  }

private:
  [[nodiscard]] const std::string &nameOf(const Placed &member) const {
    return kernel_.signature.parameters[positions_.at(member.array)].name;
  }

  [[nodiscard]] std::uint64_t alignmentOf(const Placed &member) const {
    const std::uint64_t stated = kernel_.premises[positions_.at(member.array)].alignment;
    if (stated > mostAlignment)
      rejectArguments("'{}' must be aligned to {} bytes, past the limit of {} for a call by name; "
                      "ask for less, or use a typed function of the library",
                      nameOf(member), stated, mostAlignment);
    return std::max(stated, lanewise::alignmentOf(member.array->element()));
  }

  void copy(const Cluster &cluster) const {
    const Placed strictest = std::ranges::max(
        cluster.members, {}, [&](const Placed &each) { return alignmentOf(each); });
    const std::uint64_t alignment = alignmentOf(strictest);
    for (const Placed &member : cluster.members)
      if ((member.start - strictest.start) % alignmentOf(member) != 0)
        rejectArguments("'{}' and '{}' share memory, and cannot both be aligned as the kernel "
                        "assumes, to {} and {} bytes; give a copy for one of them",
                        nameOf(strictest), nameOf(member), alignment, alignmentOf(member));

    const std::uint64_t lead = (cluster.start - strictest.start) % alignment;
    const std::uint64_t bytes = llvm::alignTo(lead + (cluster.end - cluster.start), alignment);
    const std::uint64_t slack = alignment > allocatorAlignment ? alignment : 0;
    const Array block = allocate_(Kind::UInt8, bytes + slack);
    const std::uint64_t first = slack - addressOf(block) % alignment + lead;
    for (const auto &[array, start] : cluster.members)
      *array = copyInto(block, first + (start - cluster.start), *array);
  }

  const jit::Kernel &kernel_;
  const Allocator &allocate_;
  std::map<const Array *, std::size_t> positions_;
};

/// Spares the usual call in process all further work.
bool staysInPlace(const jit::Kernel &kernel, std::span<const Value> values) {
  for (std::size_t position = 0; position < values.size(); ++position)
    if (const auto *array = std::get_if<Array>(&values[position]))
      if (!addressOf(*array) || addressOf(*array) % kernel.premises[position].alignment != 0 ||
          kernel.premises[position].alignment > mostAlignment)
        return false;
  return true;
}

} // namespace

std::vector<Value> stageArrays(const jit::Kernel &kernel, std::vector<Value> values,
                               const Allocator &allocate, const Reach &reach) {
  if (reach || !staysInPlace(kernel, values))
    Stager(kernel, allocate).stage(values, reach);
  return values;
}

void writeBack(const Signature &signature, std::span<const Value> staged,
               std::span<const Value> values) {
  for (std::size_t position = 0; position < values.size(); ++position) {
    if (!isOutput(signature.parameters[position]))
      continue;
    const auto &copy = std::get<Array>(staged[position]);
    const auto &original = std::get<Array>(values[position]);
    if (addressOf(copy) != addressOf(original))
      copyUntrusted(copy, original);
  }
}

} // namespace lanewise
