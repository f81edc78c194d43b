#include "cli/commands.hpp"
#include "cli/remote.hpp"
#include "cli/terminal.hpp"
#include "support/files.hpp"

namespace lanewise::cli {

int compile(const Request &request) {
  if (request.format == Format::Object && request.output == "-" && isTerminal(stdout)) {
    printError("an object file is not text; name a file for it with -o PATH");
    return exitUsage;
  }
  if (std::error_code absent;
      request.output != "-" && std::filesystem::equivalent(request.file, request.output, absent)) {
    printError("the output would replace the source; name another file with -o");
    return exitUsage;
  }
  const Emission emission = emit(request, request.format);
  printDiagnostics(emission.report.diagnostics);
  writeFile(request.output, {emission.code});
  return exitSuccess;
}

} // namespace lanewise::cli
