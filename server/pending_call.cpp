#include "server/pending_call.hpp"

#include "runtime/binding.hpp"
#include "runtime/number.hpp"
#include "runtime/rejection.hpp"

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

Array PendingCall::giveArray(const Parameter &parameter, Kind kind, std::uint64_t size) {
  Array array = allocate(kind, size, isOutput(parameter));
  give(parameter, array);
  return array;
}

void PendingCall::giveArray(const Parameter &parameter, Kind kind, const PackedNumbers &numbers) {
  std::byte *bytes = writableBytes(giveArray(parameter, kind, numbers.size()));
  const bool signless = signature().inferred;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const Value number = numbers[index];
    checkExact(number, kind, parameter.name);
    if (!storeNumber(number, kind, signless, bytes + index * sizeOf(kind)))
      rejectArguments("element {} of '{}' is {}, which does not fit {}; each must be {}", index,
                      parameter.name, formatNumber(number, Kind::Float64), nameOf(kind),
                      describeRange(kind, signless));
  }
}

sandbox::SharedCall PendingCall::bind() {
  values_ = bindArguments(kernel_, arguments_, [this](Kind kind, std::size_t size) {
    return allocate(kind, size, /*isOutput=*/true);
  });
  return {kernel_, values_, arrays_};
}

CallResult PendingCall::run() {
  const sandbox::SharedCall call = bind();
  const std::scoped_lock place(context_.backend.runs);
  return context_.backend.supervisor.call(module_->artifact, call);
}

} // namespace lanewise::server
