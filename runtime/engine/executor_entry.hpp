#pragma once

#include <lanewise/lanewise.hpp>

#include <ffi.h>

#include <array>

namespace lanewise {

/// A host's executor behind the one function that threaded code calls, `GOMP_parallel`.
class ExecutorEntry {
public:
  explicit ExecutorEntry(Engine::Executor executor);
  ExecutorEntry(const ExecutorEntry &) = delete;
  ExecutorEntry &operator=(const ExecutorEntry &) = delete;
  ~ExecutorEntry() { ffi_closure_free(closure_); }

  [[nodiscard]] void *address() const { return address_; }

private:
  Engine::Executor executor_;
  std::array<ffi_type *, 4> parameters_{&ffi_type_pointer, &ffi_type_pointer, &ffi_type_uint,
                                        &ffi_type_uint};
  ffi_cif signature_{.abi = FFI_DEFAULT_ABI};
  void *address_ = nullptr;
  ffi_closure *closure_;
};

} // namespace lanewise
