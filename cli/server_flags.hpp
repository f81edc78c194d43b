// The flags of `lanewise serve`, as a table that needs no CLI11.
#pragma once

#include "server/config.hpp"

#include <functional>

namespace lanewise::cli {

struct ServerFlag {
  std::string name;
  /// Such as "BYTES".
  std::string values;
  /// With the default.
  std::string help;
  /// Throws `Error` for a value that it does not take.
  std::function<void(const std::string &)> set;
};

/// The flags write to `config`, whose present values they show as their defaults.
std::vector<ServerFlag> serverFlags(server::Config &config);

} // namespace lanewise::cli
