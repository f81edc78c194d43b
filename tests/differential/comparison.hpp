#pragma once

#include "bench/rig/kernel_file.hpp"
#include "tests/differential/configuration.hpp"
#include "tests/differential/isolation.hpp"

#include <lanewise/lanewise.hpp>

#include <optional>
#include <span>

namespace lanewise::differential {

/// Compiles the kernel in each configuration, and compares it on every trial with strict scalar
/// code for the same CPU. Records each configuration's first failure, with a command to rerun it.
void compareWithScalar(const Engine &engine, const rig::KernelFile &file,
                       std::span<const Configuration> configurations,
                       std::optional<std::size_t> size, Journal &journal);

} // namespace lanewise::differential
