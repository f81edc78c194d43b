#include "runtime/trial/isolated_call.hpp"

#include "support/number.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <new>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lanewise {
namespace {

using namespace std::chrono_literals;

/// The start of what the child hands back. The bytes of the outputs follow.
struct Receipt {
  Slot result;
  bool isComplete;
};

void endAfter(int timer, std::chrono::nanoseconds time) {
  itimerval once{};
  once.it_value.tv_sec = time / 1s;
  once.it_value.tv_usec = time % 1s / 1us;
  setitimer(timer, &once, nullptr);
}

/// Makes a fault or the end of its time kill this process, with no word from the host's handlers
/// and no core file.
void makeMortal(std::chrono::nanoseconds usual) {
  prctl(PR_SET_DUMPABLE, 0);
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF, SIGALRM}) {
    std::signal(signal, SIG_DFL);
    sigdelset(&blocked, signal);
  }
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  endAfter(ITIMER_PROF, 200ms + 20 * usual);
  // A lock that another thread held at the fork makes the child wait, which uses no CPU time.
  endAfter(ITIMER_REAL, 10s + 200 * usual);
}

} // namespace

CallResult invokeIsolated(const BoundCall &call, std::chrono::nanoseconds usual) {
  const Signature &signature = call.signature();
  const Arguments arguments = call.arguments();
  CallResult outcome;
  std::size_t size = sizeof(Receipt);
  for (const Parameter &parameter : signature.parameters)
    if (isOutput(parameter)) {
      const auto &array = std::get<Array>(arguments.at(parameter.name));
      outcome.outputs.emplace(parameter.name, array);
      size += array.bytes().size();
    }
  void *shared = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    throw std::bad_alloc();
  const std::shared_ptr<void> owner(shared, [size](void *address) { munmap(address, size); });
  auto *receipt = static_cast<Receipt *>(shared);
  auto *next = reinterpret_cast<std::byte *>(receipt + 1);

  const pid_t child = fork();
  if (child == 0) {
    // Whatever happens, the child must not return into the host's code.
    [&]() noexcept { // NOLINT(bugprone-exception-escape)
      makeMortal(usual);
      const CallResult done = call.invoke();
      if (signature.result.kind != Kind::Void)
        std::ignore = storeNumber(done.result, signature.result.kind, false, &receipt->result);
      for (const auto &[name, array] : done.outputs)
        next = std::ranges::copy(array.bytes(), next).out;
      receipt->isComplete = true;
    }();
    _exit(0);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (!receipt->isComplete)
    throw Error(ErrorCode::BadArguments, "the kernel did not return; give it other values");

  if (signature.result.kind != Kind::Void)
    outcome.result = loadNumber(signature.result.kind, &receipt->result);
  for (const auto &[name, array] : outcome.outputs) {
    std::copy_n(next, array.bytes().size(), writableBytes(array));
    next += array.bytes().size();
  }
  return outcome;
}

} // namespace lanewise
