#pragma once

#include "cli/commands.hpp"

namespace lanewise::cli {

/// Writes `explain --html`: one page, with no script, that needs no other file.
void writeExplanation(const Request &request);

} // namespace lanewise::cli
