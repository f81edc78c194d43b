// The library's log. It is silent unless the host has registered an spdlog logger named "lanewise",
// or the option `log` is on.
#pragma once

#include "jit/settings.hpp"

#include <lanewise/error.hpp>

namespace lanewise {

void logCompiled(const jit::Settings &settings, const Report &report);
void logFailed(const jit::Settings &settings, const Error &error);

} // namespace lanewise
