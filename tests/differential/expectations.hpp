#pragma once

#include "bench/rig/kernel_file.hpp"
#include "tests/differential/isolation.hpp"

#include <lanewise/lanewise.hpp>

namespace lanewise::differential {

/// Checks the file's `expect`, `chosen` and `refuse` lines against the loop reports. Nothing runs,
/// so the verdict does not depend on the host.
void checkExpectations(const Engine &engine, const rig::KernelFile &file, Journal &journal);

} // namespace lanewise::differential
