#include "server/routes/pending_call.hpp"

#include "runtime/values/binding.hpp"
#include "runtime/values/staging.hpp"
#include "support/number.hpp"
#include "support/rejection.hpp"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>

namespace lanewise::server {

void checkExact(const Value &number, Kind kind, std::string_view name) {
  const auto *real = std::get_if<double>(&number);
  if (real && std::abs(*real) >= 0x1p53 && isInteger(kind) && sizeOf(kind) == 8)
    rejectArguments("{} does not fit '{}' exactly; give {}, in digits alone", *real, name,
                    describeRange(kind, /*signless=*/false));
}

PendingCall::PendingCall(const Context &context, Catalog::Entry module, std::string_view function,
                         std::size_t alignment)
    : context_(context), module_(std::move(module)),
      kernel_(findKernel(module_->artifact.kernels, function)), arrays_(alignment) {
  checkCallableByName(signature());
}

Array PendingCall::allocate(Kind kind, std::size_t size, bool isOutput) {
  const std::uint64_t bytes = size * sizeOf(kind);
  if (isOutput)
    context_.checkOutputSize(outputBytes_ += bytes);
  constexpr std::size_t pageBytes = 4096;
  context_.lease.grow(bytes + pageBytes);
  return arrays_.allocate(kind, size);
}

void PendingCall::give(const Parameter &parameter, const Value &number) {
  if (!arguments_.emplace(parameter.name, number).second)
    rejectArguments("'{}' is given twice; give it once", parameter.name);
}

Array PendingCall::giveArray(const Parameter &parameter, Kind kind, std::uint64_t size,
                             const Layout &layout) {
  if (layout.address >= std::uint64_t{1} << 62)
    rejectArguments("the address of '{}' is too high; give one below 2^62", parameter.name);
  const bool isNull = size == 0 && layout.address == 0U;
  const Array flat = isNull ? Array(kind, static_cast<void *>(nullptr), 0)
                            : allocate(kind, size, isOutput(parameter));
  give(parameter, flat.withShape(layout.shape));
  auto &array = std::get<Array>(arguments_.at(parameter.name));
  if (layout.address && !isNull)
    placed_.emplace_back(array, *layout.address);
  return array;
}

void PendingCall::giveArray(const Parameter &parameter, Kind kind, const JsonNumbers &numbers,
                            Layout layout) {
  if (layout.shape.empty())
    layout.shape = numbers.shape;
  else if (layout.shape.size() == numbers.shape.size() && layout.shape != numbers.shape)
    rejectArguments(
        "the lists of '{}' have the shape [{}], and its stated shape is [{}]; make them "
        "agree",
        parameter.name, fmt::join(numbers.shape, ", "), fmt::join(layout.shape, ", "));
  std::byte *bytes = writableBytes(giveArray(parameter, kind, numbers.count(), layout));
  const bool signless = signature().inferred;
  for (std::size_t index = 0; index < numbers.count(); ++index) {
    const Value number = numbers.element(index);
    checkExact(number, kind, parameter.name);
    if (!storeNumber(number, kind, signless, bytes + index * sizeOf(kind)))
      rejectArguments("element {} of '{}' is {}, which does not fit {}; each must be {}", index,
                      parameter.name, formatNumber(number, Kind::Float64), nameOf(kind),
                      describeRange(kind, signless));
  }
}

void PendingCall::joinArrays() {
  for (const auto &[first, end, members] : clustersOf(std::exchange(placed_, {}))) {
    if (members.size() == 1)
      continue;
    std::size_t widest = 1;
    for (const Placed &member : members)
      widest = std::max(widest, sizeOf(member.array->kind()));
    const std::uint64_t origin = llvm::alignDown(first, widest);
    const Array block =
        allocate(Kind::UInt8, llvm::alignTo(end, widest) - origin, /*isOutput=*/false);
    for (const auto &[array, start] : members)
      copyInto(block, start - origin, *array);
    for (const auto &[array, start] : members) {
      const Array view = viewInto(block, start - origin, *array);
      if (!std::ranges::equal(view.bytes(), array->bytes()))
        rejectArguments("the array at the address {} overlaps another, and their elements differ "
                        "there; make them agree, or leave out the addresses",
                        start);
      *array = view;
    }
  }
}

sandbox::SharedCall PendingCall::bind() {
  joinArrays();
  values_ = bindArguments(kernel_, arguments_, [this](Kind kind, std::size_t size) {
    return allocate(kind, size, /*isOutput=*/true);
  });
  values_ = stageArrays(
      kernel_, std::move(values_),
      [this](Kind kind, std::size_t size) { return allocate(kind, size, /*isOutput=*/false); },
      [this](const Array &array) { return arrays_.holds(array); });
  return {kernel_, values_, arrays_};
}

CallResult PendingCall::run() {
  const sandbox::SharedCall call = bind();
  const std::scoped_lock place(context_.backend.runs);
  return context_.backend.supervisor.call(module_->artifact, call);
}

} // namespace lanewise::server
