#include "server/serve.hpp"

#include "cli/crash.hpp"
#include "cli/remote.hpp"

namespace lanewise::cli {

int serve(const Request &request) {
  server::Config config = request.server;
  if (!request.clientsFile.empty())
    config.tokens = readClients(request.clientsFile);
  if (std::string shared = readToken(request.tokenFile); !shared.empty())
    config.tokens.push_back({{}, std::move(shared)});
  if (const char *store = std::getenv("LANEWISE_STORE"); store && config.store.empty())
    config.store = store;
  // No compiler and no kernel runs in this process.
  blameCrashesOn(Suspect::Nobody);
  server::serve(config);
  return exitSuccess;
}

} // namespace lanewise::cli
