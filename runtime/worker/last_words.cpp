#include "runtime/worker/last_words.hpp"

#include "runtime/sandbox/channel.hpp"

#include <cerrno>
#include <csignal>
#include <new>
#include <seccomp.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

namespace lanewise::sandbox {
namespace {

void reportFault(int signal, siginfo_t *info, void *context) {
  const auto &registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
  Fault fault;
  fault.signal = signal;
  // Code that ignores a null from `malloc` crashes next, with the cause still in `errno`.
  fault.allocationFailed = errno == ENOMEM && signal != SIGSYS;
  fault.address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  // The random bytes are at the top of the stack, within a few pages.
  fault.stackExhausted = signal == SIGSEGV && gettid() == getpid() &&
                         getauxval(AT_RANDOM) - registers[REG_RSP] > stackBytes - (64 << 10);
  if (signal == SIGSYS && info->si_syscall == SYS_tgkill && registers[REG_RDX] == SIGABRT)
    fault.signal = SIGABRT;
  else if (signal == SIGSYS)
    // The worker has lost already, so a heap that is in no state for this costs only the name.
    if (const char *name = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, info->si_syscall))
      std::string_view(name).copy(fault.systemCall.data(), fault.systemCall.size() - 1);
  send(hostSocket, Tag::Fault, {reinterpret_cast<const char *>(&fault), sizeof fault});
  _exit(1);
}

} // namespace

void giveUp(ErrorCode code, std::string_view text) {
  std::array<char, 2048> bytes{static_cast<char>(code)};
  send(hostSocket, Tag::Failure, {bytes.data(), 1 + text.copy(&bytes[1], bytes.size() - 1)});
  _exit(1);
}

void require(bool succeeded, std::string_view action) {
  if (!succeeded)
    giveUp(ErrorCode::SandboxError,
           "the sandbox cannot " + std::string(action) + ": " + std::strerror(errno) +
               "; it needs a Linux with /proc and seccomp filters, and permission to use them");
}

void reportFaults() {
  stack_t stack{};
  stack.ss_size = std::size_t{1} << 17;
  stack.ss_sp =
      mmap(nullptr, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(stack.ss_sp != MAP_FAILED && sigaltstack(&stack, nullptr) == 0, "make a signal stack");
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  action.sa_sigaction = reportFault;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS})
    sigaction(signal, &action, nullptr);
  std::set_new_handler([] { giveUp(ErrorCode::OutOfMemory); });
}

} // namespace lanewise::sandbox
