#include "tests/differential/isolation.hpp"

#include <fmt/core.h>

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <span>
#include <system_error>

namespace lanewise::differential {
namespace {

constexpr int secondsForStep = 30;

/// Writes as much of `text` as fits before a null character.
void write(std::span<char> space, std::string_view text) {
  space[text.copy(space.data(), space.size() - 1)] = '\0';
}

[[noreturn]] void throwSystemError(const char *action) {
  throw std::system_error(errno, std::generic_category(), action);
}

} // namespace

void Journal::begin(std::string_view step) {
  write(step_, step);
  // CPU time does not depend on what else the machine runs.
  const itimerval limit{{}, {secondsForStep, 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

void Journal::fail(std::string_view cause) {
  write(std::span(failures_).subspan(std::strlen(failures_.data())),
        fmt::format("{}\n  {}\n", cause, step_.data()));
}

std::string runIsolated(const std::function<void(Journal &)> &work) {
  void *shared =
      mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    throwSystemError("cannot map the journal");
  const std::shared_ptr<Journal> journal(new (shared) Journal,
                                         [](Journal *start) { munmap(start, sizeof(Journal)); });
  const pid_t child = fork();
  if (child == 0) {
    try {
      work(*journal);
    } catch (const std::exception &error) {
      journal->fail(error.what());
    }
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    throwSystemError("cannot run a child process");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
    journal->fail(fmt::format("still running after {} s", secondsForStep));
  else if (WIFSIGNALED(status))
    journal->fail(fmt::format("crashed: {}", strsignal(WTERMSIG(status))));
  else if (status != 0)
    journal->fail(fmt::format("exited with status {}", WEXITSTATUS(status)));
  return journal->failures();
}

} // namespace lanewise::differential
