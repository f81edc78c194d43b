// What `--remote` changes about a command.
#pragma once

#include "cli/commands.hpp"

#include <lanewise/client.hpp>

namespace lanewise::cli {

/// From a file with a name and a token on each line.
std::vector<server::Config::Token> readClients(const std::string &file);

/// The token in `file`, or without one in LANEWISE_TOKEN. Empty if there is neither.
std::string readToken(const std::string &file);

Client connect(const Request &request);

/// Compiles the request's file on its server.
RemoteModule compileRemotely(const Request &request, const Options &options);

/// These compile the request's file here, or on the server if it names one.
Emission emit(const Request &request, Format format);
Report reportOn(const Request &request, const Options &options);

} // namespace lanewise::cli
