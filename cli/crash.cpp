#include "cli/crash.hpp"

#include "cli/commands.hpp"
#include "runtime/sandbox/kernel_signal.hpp"

#include <csignal>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

namespace lanewise::cli {
namespace {

constexpr std::string_view explanation(Suspect suspect, int signal) {
  if (suspect == Suspect::Compiler)
    return "the compiler, or a constructor in the source, crashed; simplify very deep expressions "
           "and unusual IR, and if --vectorizer=none helps, please report the source";
  if (suspect == Suspect::VectorCode)
    return "the vector code crashed where the scalar code did not; look for undefined behaviour in "
           "the kernel, and if it has none, please report it and use --vectorizer=none";
  return sandbox::explainKernelSignal(signal);
}

template <Suspect suspect> void reportCrash(int signal) {
  using namespace std::string_view_literals;
  for (const std::string_view part : {"lanewise: error: "sv, explanation(suspect, signal), "\n"sv})
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  _exit(exitFault);
}

/// A handler needs a stack of its own when the usual one has overflowed.
void provideSignalStack() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if (!(stack.ss_flags & SS_DISABLE))
    return;
  stack.ss_flags = 0;
  stack.ss_size = std::size_t{1} << 17;
  stack.ss_sp =
      mmap(nullptr, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack.ss_sp != MAP_FAILED)
    sigaltstack(&stack, nullptr);
}

} // namespace

void blameCrashesOn(Suspect suspect) {
  provideSignalStack();
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = reportCrash<Suspect::Compiler>;
  if (suspect != Suspect::Compiler)
    action.sa_handler = suspect == Suspect::Kernel ? reportCrash<Suspect::Kernel>
                                                   : reportCrash<Suspect::VectorCode>;
  if (suspect == Suspect::Nobody)
    action.sa_handler = SIG_DFL;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

} // namespace lanewise::cli
