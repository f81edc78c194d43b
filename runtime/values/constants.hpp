// The option `const`.
#pragma once

#include "jit/kernel.hpp"

#include <lanewise/value.hpp>

#include <map>
#include <span>

namespace lanewise {

/// Reads the value of each name for every kernel with such a parameter, into its `constants`.
void bindConstants(std::span<jit::Kernel> kernels, const std::map<std::string, std::string> &texts);

/// A number, or a read-only view of the kernel's own array.
Value valueOf(const jit::Kernel &kernel, const jit::Kernel::Constant &constant);

} // namespace lanewise
