#include "cli/remote.hpp"

#include "runtime/data/destination.hpp"
#include "runtime/engine/source_file.hpp"
#include "support/files.hpp"
#include "support/plain_text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli {

namespace {

bool isToken(llvm::StringRef text) {
  return !text.empty() && text.size() <= 4096 && llvm::all_of(text, llvm::isPrint);
}

} // namespace

std::vector<server::Config::Token> readClients(const std::string &file) {
  constexpr std::size_t mostClients = 1000;
  std::vector<server::Config::Token> tokens;
  const std::string text = plainText(readFile(file, std::size_t{1} << 20));
  llvm::StringRef rest = text;
  for (unsigned number = 1; !rest.empty(); ++number) {
    const llvm::StringRef line = takeLine(rest).trim();
    if (line.empty() || line.starts_with('#'))
      continue;
    // No message quotes the line, which holds a secret.
    const auto refuse = [&](std::string_view problem) {
      throw Error(ErrorCode::BadOption, fmt::format("line {} of '{}' {}", number, file, problem));
    };
    const auto [name, after] = llvm::getToken(line);
    const llvm::StringRef secret = after.trim();
    const auto isPlain = [](char each) {
      return llvm::isAlnum(each) || llvm::StringRef("_.-").contains(each);
    };
    if (name.size() > 64 || !llvm::all_of(name, isPlain) || !isToken(secret) ||
        secret.contains(' '))
      refuse("is not a name and a token; write letters and digits, a space, and the token");
    if (std::ranges::count(tokens, std::string_view(secret), &server::Config::Token::secret))
      refuse("repeats a token; give each client its own");
    if (tokens.size() == mostClients)
      refuse(fmt::format("is past the limit of {} tokens; let clients share one", mostClients));
    tokens.push_back({name.str(), secret.str()});
  }
  if (tokens.empty())
    throw Error(ErrorCode::BadOption,
                fmt::format("'{}' has no token; write a name and a token on each line", file));
  return tokens;
}

std::string readToken(const std::string &file) {
  const char *variable = std::getenv("LANEWISE_TOKEN");
  if (file.empty() && (!variable || !*variable))
    return {};
  const std::string text =
      file.empty() ? variable : plainText(readFile(file, std::size_t{1} << 20));
  const llvm::StringRef token = llvm::StringRef(text).trim();
  if (!isToken(token))
    throw Error(ErrorCode::BadOption,
                "the token is not one line of ASCII; make one with 'openssl rand -hex 32', or for "
                "several give a server --clients");
  return token.str();
}

Client connect(const Request &request) {
  ClientSettings settings;
  settings.token = readToken(request.tokenFile);
  settings.caFile = request.caFile;
  return Client(request.remote, settings);
}

RemoteModule compileRemotely(const Request &request, const Options &options) {
  return connect(request).compile(readSource(request.file), namedAfter(request.file, options));
}

Emission emit(const Request &request, Format format) {
  if (request.remote.empty())
    return Engine().emitFile(request.file, format, request.options);
  const RemoteModule module = compileRemotely(request, request.options);
  return {module.code(format), module.report()};
}

Report reportOn(const Request &request, const Options &options) {
  return request.remote.empty() ? Engine().emitFile(request.file, Format::Ir, options).report
                                : compileRemotely(request, options).report();
}

} // namespace lanewise::cli
