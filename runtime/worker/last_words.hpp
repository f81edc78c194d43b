// How a worker or a parent tells the host that it cannot go on.
#pragma once

#include <lanewise/error.hpp>

#include <string_view>

namespace lanewise::sandbox {

/// Sends a `Failure` and exits. It allocates nothing.
[[noreturn]] void giveUp(ErrorCode code, std::string_view text = {});

/// Gives up, with the reason in `errno`, unless a step of setting up the sandbox has succeeded.
void require(bool succeeded, std::string_view action);

/// From now on, and in every child, a crash or a forbidden system call sends a `Fault` and exits.
void reportFaults();

} // namespace lanewise::sandbox
