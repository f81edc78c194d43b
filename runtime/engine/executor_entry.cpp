#include "runtime/engine/executor_entry.hpp"

#include <llvm/Support/Threading.h>

namespace lanewise {
namespace {

void execute(ffi_cif * /*signature*/, void * /*result*/, void **arguments,
             void *executor) noexcept {
  const unsigned threads = *static_cast<unsigned *>(arguments[2]);
  (*static_cast<Engine::Executor *>(executor))(
      threads ? threads : llvm::hardware_concurrency().compute_thread_count(),
      *static_cast<void (**)(void *)>(arguments[0]), *static_cast<void **>(arguments[1]));
}

} // namespace

ExecutorEntry::ExecutorEntry(Engine::Executor executor)
    : executor_(std::move(executor)),
      closure_(static_cast<ffi_closure *>(ffi_closure_alloc(sizeof(ffi_closure), &address_))) {
  if (!closure_)
    throw Error(ErrorCode::OutOfMemory, "there is no executable memory for the executor");
  ffi_prep_cif(&signature_, FFI_DEFAULT_ABI, parameters_.size(), &ffi_type_void,
               parameters_.data());
  ffi_prep_closure_loc(closure_, &signature_, execute, &executor_, address_);
}

} // namespace lanewise
