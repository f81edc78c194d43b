#pragma once

#include "server/config.hpp"

namespace lanewise::server {

/// Prints the URL to standard output once it is ready, and serves until SIGTERM or SIGINT. Throws
/// if it cannot listen or cannot set up the sandbox.
void serve(const Config &config);

} // namespace lanewise::server
