#include "runtime/values/binding.hpp"

#include "runtime/values/aliasing.hpp"
#include "runtime/values/constants.hpp"
#include "runtime/values/overlap.hpp"
#include "runtime/values/shape.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

namespace lanewise {
namespace {

class Binder {
public:
  explicit Binder(const jit::Kernel &kernel)
      : kernel_(kernel), signature_(kernel.signature), parameters_(signature_.parameters),
        extents_(kernel.extents), values_(parameters_.size()), sizes_(parameters_.size()),
        inferredFrom_(parameters_.size()), isNull_(parameters_.size()) {}

  std::vector<Value> bind(const Arguments &arguments, const Allocator &allocate) && {
    for (const auto &[name, value] : arguments) {
      const std::size_t position = &findParameter(signature_, name) - parameters_.data();
      if (parameters_[position].type.indirection && std::holds_alternative<std::monostate>(value))
        takeNull(position);
      else if (parameters_[position].type.indirection)
        takeArray(position, value);
      else
        takeNumber(position, value);
    }
    for (const jit::Kernel::Constant &constant : kernel_.constants)
      takeConstant(constant);
    // An array of exactly `n` elements is the best witness for `n`, so those go first.
    while (inferOneSize(/*maxSteps=*/1) || inferOneSize(std::numeric_limits<std::size_t>::max())) {
    }
    requireInputs();
    for (std::size_t position = 0; position < parameters_.size(); ++position) {
      checkDimensions(position);
      if (extents_[position].known() && !isMissing(position) && !isNull_[position])
        checkLength(position);
    }
    for (std::size_t position = 0; position < parameters_.size(); ++position)
      if (const Parameter &output = parameters_[position]; isMissing(position))
        values_[position] =
            allocateWithinLimit(allocate, output.name, output.type.element(), extentOf(position));
    for (std::size_t position = 0; position < parameters_.size(); ++position)
      if (isOutput(parameters_[position]) && !hasAxes(position))
        giveStatedShape(position);
    checkAliasing(kernel_, values_, sizes_);
    return std::move(values_);
  }

private:
  [[nodiscard]] bool isMissing(std::size_t position) const {
    return std::holds_alternative<std::monostate>(values_[position]);
  }

  /// Whether the array has a length for each of its parameter's several dimensions.
  [[nodiscard]] bool hasAxes(std::size_t position) const {
    const auto *array = std::get_if<Array>(&values_[position]);
    const std::size_t rank = kernel_.premises[position].dimensions.size();
    return array && rank > 1 && array->shape().size() == rank;
  }

  [[nodiscard]] std::string describeWitness(std::size_t position) const {
    return fmt::format("the {} of '{}'", hasAxes(position) ? "shape" : "length",
                       parameters_[position].name);
  }

  void takeNumber(std::size_t position, const Value &value) {
    const auto &[name, type, extent] = parameters_[position];
    if (std::holds_alternative<Array>(value) || std::holds_alternative<std::monostate>(value))
      rejectArguments("'{}' is one {}; give it a number", name, type.spelling);
    Slot bits{};
    if (!storeNumber(value, type.kind, signature_.inferred, &bits))
      rejectArguments("{} does not fit '{}', which is {}; give {}",
                      formatNumber(value, Kind::Float64), name, type.spelling,
                      describeRange(type.kind, signature_.inferred));
    values_[position] = loadNumber(type.kind, &bits);
    if (std::int64_t size = 0; storeNumber(values_[position], Kind::Int64, false, &size))
      sizes_[position] = size;
  }

  void takeNull(std::size_t position) {
    const auto &[name, type, extent] = parameters_[position];
    if (kernel_.premises[position].nonNull)
      rejectArguments("'{}' must not be null, by its declaration; give it an array", name);
    isNull_[position] = true;
    values_[position] = Array(type.kind == Kind::Void ? Kind::UInt8 : type.element(),
                              static_cast<void *>(nullptr), 0);
  }

  void takeArray(std::size_t position, const Value &value) {
    const auto &[name, type, extent] = parameters_[position];
    const auto *array = std::get_if<Array>(&value);
    if (!array)
      rejectArguments("'{}' is a pointer ({}); give it an array", name, type.spelling);
    if (!takesElements(type, array->element(), signature_.inferred))
      rejectElements(name, type.element(), array->element());
    if (array->readOnly() && !type.readOnly)
      rejectArguments(
          "the kernel may write to '{}', and the array is read-only; give a writable array, or "
          "declare the parameter const",
          name);
    if (addressOf(*array) % alignmentOf(array->element()) != 0)
      rejectArguments("the array for '{}' is not aligned to {} bytes; copy it to aligned memory",
                      name, alignmentOf(array->element()));
    // The host's structs may have come without their fields.
    const Array typed = type.record ? array->as(type.record).withShape(array->shape()) : *array;
    if (!hasValidBools(typed))
      rejectArguments("the array for '{}' has a bool that is neither 0 nor 1; convert it to those",
                      name);
    const jit::Premises &premises = kernel_.premises[position];
    if (array->bytes().size() < premises.leastBytes && (array->bytes().data() || premises.nonNull))
      rejectArguments("the array for '{}' has {} bytes, and the kernel takes {} to be "
                      "dereferenceable; give a longer array",
                      name, array->bytes().size(), premises.leastBytes);
    if (array->size() % premises.itemLength != 0)
      rejectArguments("'{}' has {} elements, and each item of {} has {}; give whole items", name,
                      array->size(), type.spelling, premises.itemLength);
    values_[position] = typed;
  }

  void takeConstant(const jit::Kernel::Constant &constant) {
    const std::size_t position = constant.position;
    const auto &[name, type, extent] = parameters_[position];
    const Value value = valueOf(kernel_, constant);
    if (isMissing(position)) {
      type.indirection ? takeArray(position, value) : takeNumber(position, value);
      return;
    }
    Slot bits{};
    const auto *array = std::get_if<Array>(&values_[position]);
    const std::span<const std::byte> given =
        array ? array->bytes() : std::as_bytes(std::span(&bits, 1)).first(sizeOf(type.kind));
    if (!array)
      std::ignore = storeNumber(values_[position], type.kind, false, &bits);
    if (!areSame(type.element(), given, std::as_bytes(std::span(constant.bytes))))
      rejectArguments(
          "the kernel is compiled for {}, by the option const; leave '{}' out, or compile for "
          "the new value",
          array ? fmt::format("other elements of '{}'", name)
                : fmt::format("{}={}", name, formatNumber(value, type.kind)),
          name);
  }

  /// The one value of the parameter `unknown` for which `extent` comes to `length`, if there is
  /// one. Extents grow with their parameters, so bisection finds it.
  std::optional<std::int64_t> solve(const jit::Extent &extent, std::size_t unknown,
                                    std::int64_t length) const {
    if (extent.steps.size() == 1)
      return length;
    auto evaluate = [&, sizes = sizes_](std::int64_t guess) mutable {
      sizes[unknown] = guess;
      return extent.evaluate(sizes);
    };
    std::int64_t low = 0;
    for (std::int64_t high = std::int64_t{1} << 62; low < high;) {
      const std::int64_t middle = low + (high - low) / 2;
      if (evaluate(middle).value_or(length) >= length)
        high = middle;
      else
        low = middle + 1;
    }
    if (evaluate(low) == length && evaluate(low + 1) != length)
      return low;
    return std::nullopt;
  }

  /// Fills in a size, if it is the only one that `extent` lacks and `length` fixes it.
  bool inferFrom(std::size_t position, const jit::Extent &extent, std::size_t length) {
    std::vector<std::size_t> unknown;
    for (std::size_t other = 0; other < position; ++other)
      if (extent.uses(other) && isMissing(other))
        unknown.push_back(other);
    const auto size = unknown.size() == 1 ? solve(extent, unknown.front(), length) : std::nullopt;
    if (!size)
      return false;
    const Parameter &parameter = parameters_[unknown.front()];
    if (Slot bits{}; !storeNumber(*size, parameter.type.kind, false, &bits))
      rejectArguments("{} makes '{}' {}, which does not fit {}; give a shorter array",
                      describeWitness(position), parameter.name, *size, parameter.type.spelling);
    takeNumber(unknown.front(), *size);
    inferredFrom_[unknown.front()] = position;
    return true;
  }

  bool inferOneSize(std::size_t maxSteps) {
    for (std::size_t position = 0; position < parameters_.size(); ++position) {
      const auto *array = std::get_if<Array>(&values_[position]);
      const auto infers = [&](const jit::Extent &extent, std::size_t length) {
        return extent.steps.size() <= maxSteps && inferFrom(position, extent, length);
      };
      for (std::size_t axis = 0; hasAxes(position) && axis < array->shape().size(); ++axis)
        if (infers(kernel_.premises[position].dimensions[axis], array->shape()[axis]))
          return true;
      if (array && !isNull_[position] && infers(extents_[position], array->size()))
        return true;
    }
    return false;
  }

  void requireInputs() const {
    std::vector<std::string_view> missing;
    std::string advice;
    for (std::size_t position = 0; position < parameters_.size(); ++position) {
      const Parameter &parameter = parameters_[position];
      if (!isMissing(position) || (isOutput(parameter) && extents_[position].known()))
        continue;
      missing.emplace_back(parameter.name);
      if (isOutput(parameter))
        advice = fmt::format(" ('{}' has no extent that Lanewise can compute, so it needs an array "
                             "even as an output)",
                             parameter.name);
    }
    if (!missing.empty())
      rejectArguments("no value for '{}'{}; add {} to the call of {}", fmt::join(missing, "', '"),
                      advice, missing.size() == 1 ? "it" : "them", signature_.spelling);
  }

  /// As in "x[n - k] with n=5, k=2".
  [[nodiscard]] std::string describeExtent(std::size_t position) const {
    const jit::Premises &premises = kernel_.premises[position];
    const auto &[name, type, extent] = parameters_[position];
    std::string text = name + (premises.spelling.empty() ? "[" + extent + "]" : premises.spelling);
    const char *separator = " with ";
    for (std::size_t other = 0; other < position; ++other) {
      const auto usesOther = [&](const jit::Extent &each) { return each.uses(other); };
      if (!usesOther(extents_[position]) && std::ranges::none_of(premises.dimensions, usesOther))
        continue;
      text += fmt::format("{}{}={}", std::exchange(separator, ", "), parameters_[other].name,
                          formatNumber(values_[other], parameters_[other].type.kind));
      if (const auto source = inferredFrom_[other])
        text += fmt::format(" (from {})", describeWitness(*source));
    }
    return text;
  }

  /// The value of the parameter's extent, or of one of its dimensions.
  [[nodiscard]] std::uint64_t lengthOf(std::size_t position, const jit::Extent &stated) const {
    const std::optional<std::int64_t> extent = stated.evaluate(sizes_);
    if (!extent || *extent < 0)
      rejectArguments("the extent of {} {}; change the sizes", describeExtent(position),
                      extent ? "is negative" : "overflows or divides by zero");
    return *extent;
  }

  [[nodiscard]] std::uint64_t extentOf(std::size_t position) const {
    return lengthOf(position, extents_[position]);
  }

  /// If the parameter has several dimensions, and the array is whole rows of those.
  void giveStatedShape(std::size_t position) {
    auto &array = std::get<Array>(values_[position]);
    std::vector<std::size_t> shape;
    for (const jit::Extent &dimension : kernel_.premises[position].dimensions)
      shape.push_back(dimension.known() ? lengthOf(position, dimension) : 0);
    if (shape.empty() || isNull_[position])
      return;
    if (const std::size_t row = productOf(std::span(shape).subspan(1)))
      shape.front() = array.size() / row;
    if (productOf(shape) == array.size())
      array = array.withShape(std::move(shape));
  }

  void checkDimensions(std::size_t position) const {
    std::vector<std::optional<std::int64_t>> lengths;
    for (const jit::Extent &dimension : kernel_.premises[position].dimensions)
      lengths.emplace_back(dimension.known() ? std::optional(lengthOf(position, dimension))
                                             : std::nullopt);
    const auto *array = std::get_if<Array>(&values_[position]);
    if (array && !fitsDimensions(array->shape(), lengths))
      rejectArguments("'{}' has the shape [{:.200}], but the kernel takes {}; correct the sizes, "
                      "or transpose or reshape the array",
                      parameters_[position].name, fmt::to_string(fmt::join(array->shape(), ", ")),
                      describeExtent(position));
  }

  void checkLength(std::size_t position) const {
    const std::size_t length = std::get<Array>(values_[position]).size();
    const std::uint64_t extent = extentOf(position);
    const auto mismatch = [&] {
      return fmt::format("'{}' has {} element{}, but {} needs {}", parameters_[position].name,
                         length, length == 1 ? "" : "s", describeExtent(position), extent);
    };
    if (length < extent)
      rejectArguments("{}; give a longer array{}", mismatch(),
                      extents_[position].steps.size() == 1 &&
                              extents_[position].steps.front().op == jit::Extent::Op::Constant
                          ? ""
                          : ", or smaller sizes");
    // A longer array is valid C, but beside an inferred size it is more often a mistake.
    const jit::Extent &outermost =
        hasAxes(position) ? kernel_.premises[position].dimensions.front() : extents_[position];
    for (std::size_t other = 0; other < position && length > extent; ++other)
      if (inferredFrom_[other] && outermost.uses(other))
        rejectArguments("{}; make the lengths agree, or give '{}' to use a part of the array",
                        mismatch(), parameters_[other].name);
  }

  const jit::Kernel &kernel_;
  const Signature &signature_;
  const std::vector<Parameter> &parameters_;
  const std::vector<jit::Extent> &extents_;
  /// These four are by position. `sizes_` has the numbers that an extent can use.
  std::vector<Value> values_;
  std::vector<std::optional<std::int64_t>> sizes_;
  std::vector<std::optional<std::size_t>> inferredFrom_;
  std::vector<bool> isNull_;
};

} // namespace

Array allocateWithinLimit(const Allocator &allocate, std::string_view name, const Element &element,
                          std::uint64_t size) {
  if (size > maxArrayBytes / element.size())
    throw Error(ErrorCode::TooLarge,
                fmt::format("'{}' would have {} elements of {}, past the limit of {} GiB for an "
                            "array; use a smaller size",
                            name, size, nameOf(element), maxArrayBytes >> 30));
  return allocate(element, size);
}

const jit::Kernel &findKernel(std::span<const jit::Kernel> kernels, std::string_view name) {
  if (name.empty() && kernels.size() == 1)
    return kernels.front();
  std::vector<std::string_view> names;
  std::vector<const jit::Kernel *> found;
  for (const jit::Kernel &candidate : kernels) {
    if (candidate.answersTo(name))
      found.push_back(&candidate);
    names.emplace_back(candidate.signature.name);
  }
  if (found.size() == 1)
    return *found.front();
  if (!found.empty()) {
    std::vector<std::string_view> choices(found.size());
    std::ranges::transform(found, choices.begin(), [](const jit::Kernel *each) -> std::string_view {
      return each->signature.spelling;
    });
    throw Error(ErrorCode::UnknownFunction,
                fmt::format("'{}' is overloaded: it may be {}; add its namespace, or give the one "
                            "that you want a name of its own",
                            name, fmt::join(choices, ", or ")));
  }
  const std::string cause =
      name.empty() ? fmt::format("there are {} kernels and none was named", names.size())
                   : fmt::format("there is no kernel '{}'", name);
  throw Error(ErrorCode::UnknownFunction, fmt::format("{}; {}", cause, suggest(name, names)));
}

const Parameter &findParameter(const Signature &signature, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Parameter &parameter : signature.parameters) {
    if (parameter.name == name)
      return parameter;
    names.emplace_back(parameter.name);
  }
  rejectArguments("{} has no parameter '{}'; {}", signature.name, name,
                  names.empty() ? "call it with no values" : suggest(name, names));
}

std::vector<Value> bindArguments(const jit::Kernel &kernel, const Arguments &arguments,
                                 const Allocator &allocate) {
  checkCallableByName(kernel.signature);
  return Binder(kernel).bind(arguments, allocate);
}

std::vector<Slot> slotsOf(const jit::Kernel &kernel, std::span<const Value> values) {
  const Signature &signature = kernel.signature;
  std::vector<Slot> slots(values.size());
  for (std::size_t position = 0; position < values.size(); ++position)
    if (const auto *array = std::get_if<Array>(&values[position]))
      slots[position] = {addressOf(*array), array->size() / kernel.premises[position].itemLength};
    else // Binding has checked the range.
      std::ignore = storeNumber(values[position], signature.parameters[position].type.kind,
                                /*signless=*/false, &slots[position]);
  return slots;
}

CallResult resultOf(const Signature &signature, std::span<const Value> values, Slot result) {
  CallResult call;
  for (std::size_t position = 0; position < values.size(); ++position)
    if (const Parameter &parameter = signature.parameters[position]; isOutput(parameter))
      call.outputs.emplace(parameter.name, std::get<Array>(values[position]));
  // IR's `i1` leaves the other bits of its byte undefined.
  if (signature.result.kind == Kind::Bool)
    result[0] &= 1;
  if (signature.result.kind != Kind::Void)
    call.result = loadNumber(signature.result.kind, &result);
  return call;
}

} // namespace lanewise
