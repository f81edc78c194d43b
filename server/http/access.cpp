#include "server/http/access.hpp"

#include "server/http/url.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <arpa/inet.h>

namespace lanewise::server {
namespace {

using llvm::StringRef;

StringRef withoutPort(StringRef host) {
  return host.ends_with(']') ? host : host.rsplit(':').first;
}

bool namesLoopback(StringRef host) {
  in_addr address{};
  return host.equals_insensitive("localhost") || host == "[::1]" ||
         (inet_pton(AF_INET, host.str().c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

} // namespace

void checkHostAndOrigin(const Request &request, const Config &config, bool listensOnLoopback) {
  // Only HTTP/1.0 can leave it out, and no browser does.
  const StringRef host = request.header("Host").value_or("localhost");
  const auto isThis = [&](StringRef allowed) {
    return withoutPort(allowed).equals_insensitive(withoutPort(host));
  };
  // Elsewhere the server cannot know its names, and has a token that no page can know.
  if ((listensOnLoopback || !config.allowedHosts.empty()) && !namesLoopback(withoutPort(host)) &&
      llvm::none_of(config.allowedHosts, isThis))
    throw HttpError(403, "forbidden",
                    fmt::format("the Host '{}' is not a name of this server; use localhost, or "
                                "start the server with --allow-host",
                                host.substr(host.rfind('@') + 1).str()));
  const auto header = request.header("Origin");
  if (StringRef origin = header.value_or("");
      header && !((origin.consume_front("http://") || origin.consume_front("https://")) &&
                  origin.equals_insensitive(host)))
    throw HttpError(403, "forbidden",
                    fmt::format("the Origin '{}' is another site, and its pages may not use this "
                                "server; call it from a program",
                                withoutPasswords(*header)));
}

void checkNotPublished(const Request &request, const Config &config) {
  if (config.tokens.empty() && (request.header("X-Forwarded-For") || request.header("Forwarded")))
    throw HttpError(403, "forbidden",
                    "the request came through a proxy, and the server has no token; start it with "
                    "--token-file or LANEWISE_TOKEN");
}

std::string_view checkToken(const Request &request, const Config &config) {
  if (config.tokens.empty())
    return {};
  // Digests are compared, so that the time taken says nothing about the token.
  const auto digest = [](StringRef text) {
    return llvm::SHA256::hash(llvm::arrayRefFromStringRef(text));
  };
  StringRef given = request.header("Authorization").value_or("");
  if (given.consume_front_insensitive("Bearer "))
    for (const auto sought = digest(given.trim()); const Config::Token &token : config.tokens)
      if (digest(token.secret) == sought)
        return token.client;
  throw HttpError(401, "unauthorized",
                  "the server's token is missing or wrong; send 'Authorization: Bearer TOKEN', "
                  "or for --remote set LANEWISE_TOKEN");
}

} // namespace lanewise::server
