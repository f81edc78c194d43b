#include "cli/remote.hpp"

#include "runtime/engine/source_file.hpp"
#include "support/files.hpp"

#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli {

std::string readToken(const std::string &file) {
  const char *variable = std::getenv("LANEWISE_TOKEN");
  if (file.empty() && (!variable || !*variable))
    return {};
  const std::string text = file.empty() ? variable : readFile(file, std::size_t{1} << 20);
  const llvm::StringRef token = llvm::StringRef(text).trim();
  if (token.empty() || token.size() > 4096 || !llvm::all_of(token, llvm::isPrint))
    throw Error(ErrorCode::BadOption,
                "the token is not one line of ASCII; make one with 'openssl rand -hex 32'");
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
