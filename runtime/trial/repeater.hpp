// What a benchmark compiles, in this process or in a sandbox.
#pragma once

#include <lanewise/options.hpp>
#include <lanewise/signature.hpp>

#include <array>

namespace lanewise {

/// The builds that a benchmark compares. The last is the baseline.
constexpr std::array<std::string_view, 3> benchmarkedVectorizers = {"own", "llvm", "none"};

/// The C source of a `Repeater` for kernels of this signature, and how to compile it.
std::string repeaterSource(const Signature &signature);
Options repeaterOptions();

} // namespace lanewise
