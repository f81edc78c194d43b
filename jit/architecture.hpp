#pragma once

#include <cstdint>

namespace lanewise::jit {

/// The values of the option `target`. Lanewise itself runs on the first.
enum class Architecture : std::uint8_t { X86, AArch64 };

} // namespace lanewise::jit
