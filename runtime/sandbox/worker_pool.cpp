#include "runtime/sandbox/worker_pool.hpp"

#include "runtime/sandbox/channel.hpp"

#include <lanewise/error.hpp>

#include <fmt/format.h>

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace lanewise::sandbox {
namespace {

constexpr std::chrono::seconds parentTimeout(30);

std::pair<Descriptor, Descriptor> makeSocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    failToSetUp("open a socket to a worker", errno);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// The process inherits nothing: no environment, descriptor, signal setting or terminal.
pid_t spawn(std::vector<const char *> words, int socket) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, hostSocket);
  for (int standard = 0; standard < hostSocket; ++standard)
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, hostSocket + 1);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  words.push_back(nullptr);
  char *noVariables = nullptr;
  pid_t process = 0;
  const int problem = posix_spawn(&process, words.front(), &files, &attributes,
                                  const_cast<char **>(words.data()), &noVariables);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (problem)
    failToSetUp(fmt::format("start {}", words.front()), problem);
  return process;
}

} // namespace

void failToSetUp(std::string_view action, int reason) {
  throw Error(ErrorCode::SandboxError,
              fmt::format("the sandbox cannot {}: {}; check the installation, and the limits on "
                          "files, processes and memory",
                          action, std::generic_category().message(reason)));
}

// Closing would not be enough if the host had forked since.
Worker::~Worker() {
  if (socket_)
    shutdown(socket_.get(), SHUT_RDWR);
}

WorkerPool::WorkerPool(std::filesystem::path program, std::chrono::milliseconds timeout,
                       std::size_t memory, std::size_t spares, std::size_t threads)
    : program_(std::move(program)),
      // The limit on CPU time backs up the host's deadline, and so comes after it.
      cpuSeconds_(
          std::to_string(threads * (std::chrono::ceil<std::chrono::seconds>(timeout).count() + 1))),
      memory_(std::to_string(memory)), threads_(std::to_string(threads)), spareCount_(spares) {
  start();
}

WorkerPool::~WorkerPool() { stop(); }

void WorkerPool::start() {
  auto [ours, theirs] = makeSocketPair();
  parent_ = spawn({program_.c_str(), cpuSeconds_.c_str(), memory_.c_str(), threads_.c_str()},
                  theirs.get());
  control_ = std::move(ours);
}

void WorkerPool::awaitParent() {
  const Message hello = receive(control_.get(), 4096, Deadline::clock::now() + parentTimeout);
  ready_ = hello.tag == Tag::Answer;
  if (ready_)
    return;
  if (hello.status == Message::Status::TimedOut)
    kill(parent_, SIGKILL);
  stop();
  throw Error(ErrorCode::SandboxError,
              hello.tag == Tag::Failure
                  ? hello.bytes.substr(1)
                  : fmt::format("{} did not start; check that it belongs to this build of "
                                "Lanewise, and that it finds its libraries with no environment",
                                program_.string()));
}

void WorkerPool::stop() {
  spares_.clear();
  ready_ = false;
  if (!control_)
    return;
  // The parent then kills and reaps its workers, and exits.
  shutdown(control_.get(), SHUT_RDWR);
  control_ = {};
  while (waitpid(parent_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool WorkerPool::order() {
  auto [ours, theirs] = makeSocketPair();
  if (send(control_.get(), Tag::Job, {}, theirs.get(), Deadline::clock::now() + parentTimeout)) {
    spares_.emplace_back(std::move(ours));
    return true;
  }
  if (errno != EPIPE && errno != ECONNRESET)
    failToSetUp("ask for a worker", errno);
  return false;
}

Worker WorkerPool::take() {
  const std::scoped_lock lock(mutex_);
  // A spare has nothing to say unless it has died.
  while (!spares_.empty() && await(spares_.front().socket(), POLLIN, {}))
    spares_.pop_front();
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (!control_)
      start();
    if (!ready_)
      awaitParent();
    while (spares_.size() <= spareCount_ && order()) {
    }
    if (spares_.size() > spareCount_) {
      Worker worker = std::move(spares_.front());
      spares_.pop_front();
      return worker;
    }
    stop();
  }
  failToSetUp(fmt::format("keep {} running", program_.string()), EPIPE);
}

} // namespace lanewise::sandbox
