#include "runtime/engine/bound_call.hpp"

#include "runtime/engine/kernel_exception.hpp"
#include "runtime/engine/module_state.hpp"
#include "runtime/engine/native_call.hpp"
#include "runtime/values/staging.hpp"

#include <llvm/ADT/STLExtras.h>

namespace lanewise {

BoundCall::BoundCall(Module module, std::string_view name, const Arguments &arguments,
                     const Allocator &allocate)
    : module_(std::move(module)), kernel_(&module_.state_->kernel(name)),
      entry_(module_.state_->entry(*kernel_)),
      values_(bindArguments(*kernel_, arguments, allocate)),
      staged_(stageArrays(*kernel_, values_, allocate)), slots_(slotsOf(*kernel_, staged_)) {}

Arguments BoundCall::arguments() const {
  Arguments all;
  for (const auto [parameter, value] : llvm::zip_equal(signature().parameters, staged_))
    all.emplace(parameter.name, value);
  return all;
}

CallResult BoundCall::invoke() const {
  const NativeCall native(signature(), slots_);
  const auto [result, time] = catchingKernels([&] { return native.invoke(entry_); });
  writeBack(signature(), staged_, values_);
  CallResult call = resultOf(signature(), values_, result);
  call.time = time;
  return call;
}

CallResult Module::call(std::string_view name, const Arguments &arguments) const {
  return BoundCall(*this, name, arguments).invoke();
}

} // namespace lanewise
