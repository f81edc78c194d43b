// Only a call that leaves `bindArguments` nothing to decide is made here: every array has exactly
// its stated lengths, is aligned, and keeps clear of those that it must.
#include "runtime/engine/direct_call.hpp"

#include "runtime/engine/kernel_exception.hpp"
#include "runtime/engine/module_state.hpp"
#include "runtime/engine/native_call.hpp"
#include "runtime/values/aliasing.hpp"
#include "runtime/values/binding.hpp"
#include "support/element.hpp"

#include <bit>
#include <cmath>

namespace lanewise {
namespace {

using Operand = DirectCall::Operand;
using Form = Operand::Form;
using Sizes = std::array<std::optional<std::int64_t>, DirectCall::maxOperands>;

/// The position of the parameter, if the extent is nothing more.
std::optional<std::size_t> bareParameter(const jit::Extent &extent) {
  if (extent.steps.size() == 1 && extent.steps.front().op == jit::Extent::Op::Parameter)
    return extent.steps.front().operand;
  return std::nullopt;
}

struct NumberPlan {
  std::size_t position;
  std::size_t word;
  Kind kind;
  std::int64_t least = 0;
  std::int64_t most = 1;
};

struct ArrayPlan {
  std::size_t position;
  std::size_t word;
  bool isOutput;
  bool isSpan;
  std::uint64_t elementBytes;
  std::uint64_t alignment;
  /// One for each dimension. With only one, it is for the whole array.
  std::span<const jit::Extent> lengths;
};

bool isSimple(const Type &type, const jit::Premises &premises) {
  if (!type.indirection)
    return type.kind >= Kind::Bool && type.kind <= Kind::Float64;
  return type.kind != Kind::Void && !hasPart(type.element(), Kind::Bool) &&
         premises.leastBytes == 0 && premises.itemLength == 1;
}

bool encode(const NumberPlan &number, const Operand &given, std::uint64_t &word) {
  const bool isWhole = given.form == Form::Integer;
  if (!isWhole && given.form != Form::Real)
    return false;
  if (number.kind == Kind::Float64) {
    word = std::bit_cast<std::uint64_t>(isWhole ? static_cast<double>(given.integer) : given.real);
    return true;
  }
  if (number.kind == Kind::Float32) {
    const float narrow =
        isWhole ? static_cast<float>(given.integer) : static_cast<float>(given.real);
    word = std::bit_cast<std::uint32_t>(narrow);
    return std::isfinite(narrow);
  }
  word = given.integer;
  return isWhole && given.integer >= number.least && given.integer <= number.most;
}

std::int64_t countOf(const Operand &array) {
  std::int64_t count = 1;
  for (const std::intptr_t length : std::span(array.shape, array.rank))
    count *= length;
  return count;
}

/// Checks the array's lengths, and takes from them the sizes that are not known yet.
bool fits(const ArrayPlan &array, const Operand &given, std::int64_t count, Sizes &sizes) {
  if (array.lengths.size() > 1 && std::cmp_not_equal(given.rank, array.lengths.size()))
    return false;
  for (std::size_t axis = 0; axis < array.lengths.size(); ++axis) {
    const jit::Extent &stated = array.lengths[axis];
    const std::int64_t length = array.lengths.size() > 1 ? given.shape[axis] : count;
    if (const std::optional<std::size_t> size = bareParameter(stated)) {
      if (sizes[*size].value_or(length) != length)
        return false;
      sizes[*size] = length;
    } else if (stated.known() && stated.evaluate(sizes) != length) {
      return false;
    }
  }
  return true;
}

} // namespace

struct __attribute__((visibility("hidden"))) DirectCall::Plan {
  Module module;
  void *entry;
  Kind result;
  bool isPossible = false;
  std::vector<NumberPlan> numbers;
  std::vector<ArrayPlan> arrays;
  /// Positions of the arrays that must not overlap.
  std::vector<std::pair<std::size_t, std::size_t>> apart;
};

DirectCall::DirectCall(const Module &module, std::string_view name) {
  const jit::Kernel &kernel = module.state_->kernel(name);
  const std::vector<Parameter> &parameters = kernel.signature.parameters;
  checkCallableByName(kernel.signature);
  Plan plan{module, module.state_->entry(kernel), kernel.signature.result.kind, false, {}, {}, {}};
  const std::vector<std::size_t> words = NativeCall(kernel.signature, {}).places();
  plan.isPossible =
      parameters.size() <= maxOperands && words.back() == leastWords && kernel.constants.empty();
  for (std::size_t position = 0; plan.isPossible && position < parameters.size(); ++position) {
    const Type &type = parameters[position].type;
    const jit::Premises &premises = kernel.premises[position];
    plan.isPossible = isSimple(type, premises);
    if (type.indirection) {
      plan.arrays.push_back({position, words[position], isOutput(parameters[position]),
                             type.isSpan(), type.element().size(),
                             std::max(premises.alignment, alignmentOf(type.element())),
                             premises.dimensions.empty() ? std::span(&kernel.extents[position], 1)
                                                         : std::span(premises.dimensions)});
    } else if (NumberPlan &number =
                   plan.numbers.emplace_back(NumberPlan{position, words[position], type.kind});
               isInteger(type.kind) && !isWide(type.kind)) {
      withTypeOf(type.kind, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T>) {
          number.least = +std::numeric_limits<T>::min();
          number.most = std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX);
        }
      });
    }
    for (std::size_t earlier = 0; earlier < position; ++earlier)
      if (mustBeApart(kernel, earlier, position))
        plan.apart.emplace_back(earlier, position);
  }
  // A size comes from a bare extent, so those go first.
  std::ranges::partition(plan.arrays, [](const ArrayPlan &array) {
    return std::ranges::all_of(array.lengths,
                               [](const jit::Extent &each) { return each.steps.size() <= 1; });
  });
  plan_ = std::make_shared<const Plan>(std::move(plan));
}

std::optional<Slot> DirectCall::attempt(std::span<const Operand> operands) const {
  const Plan &plan = *plan_;
  if (!plan.isPossible)
    return std::nullopt;
  Sizes sizes;
  for (const NumberPlan &number : plan.numbers)
    if (operands[number.position].form == Form::Integer)
      sizes[number.position] = operands[number.position].integer;

  std::array<std::uint64_t, leastWords> words{};
  std::array<std::pair<std::uint64_t, std::uint64_t>, maxOperands> ranges;
  for (const ArrayPlan &array : plan.arrays) {
    const Operand &given = operands[array.position];
    if (given.form != Form::Array && (given.form != Form::ReadOnlyArray || array.isOutput))
      return std::nullopt;
    const auto start = reinterpret_cast<std::uintptr_t>(given.data);
    const std::int64_t count = countOf(given);
    if (!start || (start & (array.alignment - 1)) || !fits(array, given, count, sizes))
      return std::nullopt;
    words[array.word] = start;
    if (array.isSpan)
      words[array.word + 1] = count;
    ranges[array.position] = {start, start + count * array.elementBytes};
  }
  for (const NumberPlan &number : plan.numbers) {
    Operand given = operands[number.position];
    if (const std::optional<std::int64_t> size = sizes[number.position]) {
      if (given.form != Form::Missing && given.form != Form::Integer)
        return std::nullopt;
      given.form = Form::Integer;
      given.integer = *size;
    }
    if (!encode(number, given, words[number.word]))
      return std::nullopt;
  }
  for (const auto &[first, second] : plan.apart)
    if (std::max(ranges[first].first, ranges[second].first) <
        std::min(ranges[first].second, ranges[second].second))
      return std::nullopt;
  return catchingKernels([&] { return callWithWords(plan.entry, words, plan.result); });
}

} // namespace lanewise
