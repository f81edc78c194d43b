#include "cli/command_line.hpp"
#include "cli/crash.hpp"
#include "cli/terminal.hpp"

#include <csignal>
#include <exception>
#include <new>

namespace {

using namespace lanewise::cli;

int execute(int count, const char *const *words) {
  // Past `ulimit -f` a write then fails as on a full disk, and a server outlives its log.
  std::signal(SIGXFSZ, SIG_IGN);
  blameCrashesOn(Suspect::Compiler);
  const auto parsed = parseCommandLine(count, words);
  const auto *invocation = std::get_if<Invocation>(&parsed);
  const int status = invocation ? invocation->command(invocation->request) : std::get<int>(parsed);
  if (std::fflush(stdout) == 0 && !std::ferror(stdout))
    return status;
  printError("cannot write to standard output; check where it leads, and the free space there");
  return exitFault;
}

} // namespace

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): only from the handlers.
  try {
    return execute(argc, argv);
  } catch (const lanewise::Error &error) {
    printError(error);
    return error.code() == lanewise::ErrorCode::BadOption ? exitUsage : exitFault;
  } catch (const std::bad_alloc &) {
    printError("out of memory; use smaller arrays");
  } catch (const std::exception &error) {
    printError(error.what());
  }
  return exitFault;
}
