// Runs AVX-512 code on a host that has only AVX2, so that every lowering is tested everywhere.
//
// The code is emitted as IR and compiled again for the host, whose back end splits wide vectors and
// takes masked accesses apart. Each AVX-512 intrinsic becomes a call to a model of its instruction.
#pragma once

#include <lanewise/lanewise.hpp>

namespace lanewise::differential {

/// The CPU that emulated code is compiled for. Like those with AVX-512, it fuses multiply-adds.
inline constexpr const char *emulatingCpu = "x86-64-v3";

/// Compiles the IR that Lanewise emitted for a CPU with AVX-512.
Module compileEmulated(Engine engine, const std::string &ir);

} // namespace lanewise::differential
