#pragma once

#include "jit/settings.hpp"

#include <lanewise/options.hpp>

namespace lanewise {

/// Parses `options` on top of `settings`.
void applyOptions(const Options &options, jit::Settings &settings);

} // namespace lanewise
