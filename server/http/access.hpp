// Who may use the server.
#pragma once

#include "server/config.hpp"
#include "server/http/message.hpp"

namespace lanewise::server {

/// Throws if a web page could be behind the request: its Origin is another site's, or its Host is a
/// stranger's name that has been pointed at this computer.
void checkHostAndOrigin(const Request &request, const Config &config, bool listensOnLoopback);

/// Throws if a proxy has passed the request on, and the server has no token. Loopback is all that
/// guards such a server, and a proxy opens that to others.
void checkNotPublished(const Request &request, const Config &config);

/// Throws unless the request has one of the server's tokens, if there are any. Returns the name of
/// its client, if it has one.
std::string_view checkToken(const Request &request, const Config &config);

} // namespace lanewise::server
