#pragma once

#include "bench/rig/kernel_file.hpp"
#include "tests/differential/configuration.hpp"
#include "tests/differential/isolation.hpp"

#include <lanewise/lanewise.hpp>

#include <optional>
#include <set>
#include <span>

namespace lanewise::differential {

/// Compiles the kernel in each configuration, and compares it on every trial with GCC's code at
/// -O0, or where that cannot serve, with `optimize=off`. Records each configuration's first
/// failure, with a command to rerun it. Returns the techniques and straight-line passes that were
/// at work, and "vectorized" if there is vector code.
std::set<std::string> compareWithScalar(const Engine &engine, const rig::KernelFile &file,
                                        std::span<const Configuration> configurations,
                                        std::optional<std::size_t> size, Journal &journal);

} // namespace lanewise::differential
