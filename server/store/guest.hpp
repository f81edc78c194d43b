#pragma once

#include "runtime/sandbox/supervisor.hpp"

#include <string>

namespace lanewise::server {

/// Whom a piece of work is for.
struct Guest {
  /// The same for all of one client's requests: its token's name, or else its address.
  std::string identity;
  /// For metrics, which must not have a series for each address. Empty if it has no token of its
  /// own.
  std::string_view name;
  sandbox::IsAbandoned hasLeft;
};

} // namespace lanewise::server
