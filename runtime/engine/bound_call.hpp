#pragma once

#include "runtime/values/binding.hpp"

#include <lanewise/lanewise.hpp>

#include <span>
#include <vector>

namespace lanewise {

/// A kernel together with checked values for all of its parameters.
class BoundCall {
public:
  BoundCall(Module module, std::string_view name, const Arguments &arguments,
            const Allocator &allocate = Array::zeros);

  CallResult invoke() const;

  [[nodiscard]] const Signature &signature() const { return kernel_->signature; }
  /// What was given, inferred and supplied, as the kernel gets it.
  [[nodiscard]] Arguments arguments() const;
  [[nodiscard]] void *entry() const { return entry_; }
  /// For each parameter, a slot whose first bytes are its value in C.
  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }

private:
  Module module_;
  const jit::Kernel *kernel_;
  void *entry_;
  std::vector<Value> values_;
  /// The same, with an aligned copy in place of each array that needs one.
  std::vector<Value> staged_;
  std::vector<Slot> slots_;
};

} // namespace lanewise
