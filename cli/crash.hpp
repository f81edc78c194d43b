// Turns a crash of this process into an error message and the exit status of a fault.
#pragma once

#include <cstdint>

namespace lanewise::cli {

enum class Suspect : std::uint8_t {
  Compiler,
  Kernel,
  /// Vector code, on arguments that the scalar code has already survived.
  VectorCode,
  /// A crash is a fault in Lanewise, and ends the process as the system has it.
  Nobody,
};

/// Sets what a crash from now on is put down to.
void blameCrashesOn(Suspect suspect);

} // namespace lanewise::cli
