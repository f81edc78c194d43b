// The files that the build embeds in the program: server/pages, the editor and the examples.
#pragma once

#include <string_view>

namespace lanewise::server {

struct Asset {
  std::string_view name;
  /// For the header Content-Type.
  const char *type;
  std::string_view bytes;
};

/// Null if no file has that name.
const Asset *findAsset(std::string_view name);

} // namespace lanewise::server
