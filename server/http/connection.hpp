// HTTP/1.1 on one socket.
#pragma once

#include "server/config.hpp"
#include "server/http/message.hpp"

namespace lanewise::server {

/// Answers requests until the client leaves or is too slow, or until the descriptor `draining`
/// becomes readable and no request is under way. It blocks its thread.
void serveConnection(int socket, const std::string &peer, int draining, const Config &config,
                     Handler &handler);

/// Throws if a body of this size is past the limit.
void checkBodySize(std::uint64_t size, const Config &config);

/// The status line and the headers.
std::string headOf(const Response &response, bool keepAlive);

} // namespace lanewise::server
