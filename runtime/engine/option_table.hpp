#pragma once

#include "jit/settings.hpp"

#include <lanewise/options.hpp>

namespace lanewise {

/// Parses `options` on top of `settings`.
void applyOptions(const Options &options, jit::Settings &settings);

/// Those that can change what a header means, apart from `define`.
Options optionsForHeaders(const Options &options);

/// The same bytes for all options that mean the same: NAME=VALUE and a zero for each that changes
/// the code or the report, and then a zero.
std::string canonicalForm(const Options &options);

} // namespace lanewise
