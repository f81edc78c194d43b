#include "runtime/values/aliasing.hpp"

#include "runtime/values/binding.hpp"
#include "runtime/values/overlap.hpp"
#include "support/rejection.hpp"

#include <algorithm>

namespace lanewise {
namespace {

[[noreturn]] void rejectOverlap(const jit::Kernel &kernel, std::size_t first, std::size_t second) {
  const std::vector<Parameter> &parameters = kernel.signature.parameters;
  const std::string cause = fmt::format(
      "'{}' and '{}' overlap, the kernel may write to '{}'", parameters[first].name,
      parameters[second].name, parameters[isOutput(parameters[second]) ? second : first].name);
  const std::size_t exclusive = kernel.premises[second].exclusive ? second : first;
  if (kernel.premises[exclusive].exclusive)
    rejectArguments("{0}, and '{1}' is {2}; give arrays that are apart, or remove the {2}", cause,
                    parameters[exclusive].name, kernel.signature.inferred ? "noalias" : "restrict");
  rejectArguments("{}, and C does not let {} and {} share memory; give arrays that are apart, or "
                  "give one of the types the attribute may_alias",
                  cause, kernel.premises[first].aliasClass, kernel.premises[second].aliasClass);
}

} // namespace

bool mustBeApart(const jit::Kernel &kernel, std::size_t first, std::size_t second) {
  const Parameter &one = kernel.signature.parameters[first];
  const Parameter &other = kernel.signature.parameters[second];
  if (!one.type.indirection || !other.type.indirection || !(isOutput(one) || isOutput(other)))
    return false;
  const jit::Premises &a = kernel.premises[first];
  const jit::Premises &b = kernel.premises[second];
  const auto mayBeIn = [](const jit::Premises &inner, const jit::Premises &outer) {
    return inner.aliasClass.empty() || inner.aliasClass == outer.aliasClass ||
           std::ranges::count(outer.memberClasses, inner.aliasClass) != 0;
  };
  return a.exclusive || b.exclusive || !(mayBeIn(a, b) || mayBeIn(b, a));
}

void checkAliasing(const jit::Kernel &kernel, std::span<const Value> values,
                   std::span<const std::optional<std::int64_t>> sizes) {
  const auto startOf = [&](std::size_t position) {
    return addressOf(std::get<Array>(values[position]));
  };
  // What lies past an extent is not the parameter's.
  const auto endOf = [&](std::size_t position) {
    const auto &array = std::get<Array>(values[position]);
    const std::optional<std::int64_t> extent = kernel.premises[position].openEnded
                                                   ? std::nullopt
                                                   : kernel.extents[position].evaluate(sizes);
    return addressOf(array) + extent.value_or(array.size()) * array.element().size();
  };
  for (std::size_t second = 0; second < values.size(); ++second)
    for (std::size_t first = 0; first < second; ++first)
      if (mustBeApart(kernel, first, second) && startOf(first) && startOf(second) &&
          std::max(startOf(first), startOf(second)) < std::min(endOf(first), endOf(second)))
        rejectOverlap(kernel, first, second);
}

} // namespace lanewise
