#include "runtime/worker/parent.hpp"

#include "runtime/sandbox/channel.hpp"
#include "runtime/worker/last_words.hpp"

#include <csignal>
#include <cstdio>
#include <map>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

namespace lanewise::sandbox {
namespace {

class Parent {
public:
  Parent(const Confinement &confinement, const std::function<void(const Confinement &)> &work)
      : confinement_(confinement), work_(work) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    exits_ = Descriptor(signalfd(-1, &signals, 0));
    require(static_cast<bool>(exits_), "watch its workers");
    // A service manager may signal every process, and the host must be left to drain.
    for (const int signal : {SIGTERM, SIGINT, SIGHUP})
      std::signal(signal, SIG_IGN);
  }

  /// Returns when the host has hung up, for whatever reason, and all workers are gone.
  void run() {
    while (step()) {
    }
    for (const auto &[process, socket] : workers_)
      kill(process, SIGKILL);
    while (wait(nullptr) > 0) {
    }
  }

private:
  bool step() {
    watched_.assign({{hostSocket, POLLIN, 0}, {exits_.get(), POLLIN, 0}});
    // With no events named, only a hang-up is reported.
    for (const auto &[process, socket] : workers_)
      watched_.push_back({socket.get(), 0, 0});
    if (poll(watched_.data(), watched_.size(), -1) < 0)
      return true;

    auto entry = watched_.begin() + 2;
    for (auto &[process, socket] : workers_)
      if (entry++->revents) {
        kill(process, SIGKILL);
        socket = {};
      }
    if (watched_[1].revents)
      reap();
    if (!watched_[0].revents)
      return true;
    Message order = receive(hostSocket);
    if (order.file)
      forkWorker(std::move(order.file));
    return order.status == Message::Status::Received;
  }

  void reap() {
    signalfd_siginfo ignored{};
    std::ignore = read(exits_.get(), &ignored, sizeof ignored);
    int status = 0;
    for (pid_t process = 0; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
      // No waiting: a worker may have filled its socket.
      if (const Descriptor &socket = workers_[process])
        send(socket.get(), Tag::Exit, {reinterpret_cast<char *>(&status), sizeof status}, -1, {});
      workers_.erase(process);
    }
  }

  void forkWorker(Descriptor socket) {
    const pid_t process = fork();
    if (process > 0) {
      workers_.emplace(process, std::move(socket));
    } else if (process < 0) {
      const std::string text = static_cast<char>(ErrorCode::SandboxError) +
                               std::string("the sandbox cannot start a worker: ") +
                               std::strerror(errno) + "; check the limits on processes and memory";
      send(socket.get(), Tag::Failure, text, -1, {});
    } else {
      // The worker must hold neither the control socket nor another worker's.
      if (dup2(socket.get(), hostSocket) < 0)
        _exit(1);
      closefrom(hostSocket + 1);
      require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == self_, "follow its parent");

      confinement_.enter();
      work_(confinement_);
      _exit(0);
    }
  }

  const Confinement &confinement_;
  const std::function<void(const Confinement &)> &work_;
  const pid_t self_ = getpid();
  Descriptor exits_;
  /// Each worker's job socket, until the host hangs up.
  std::map<pid_t, Descriptor> workers_;
  std::vector<pollfd> watched_;
};

} // namespace

int superviseWorkers(std::span<char *> arguments, Forbidden forbidden,
                     const std::function<void()> &prepare,
                     const std::function<void(const Confinement &)> &work) {
  if (arguments.size() != 4) {
    std::fputs("This program is a part of Lanewise's sandbox, which starts it.\n", stderr);
    return 2;
  }
  reportFaults();
  prepare();
  const auto number = [&](std::size_t position) {
    return std::strtoull(arguments[position], nullptr, 10);
  };

  const Confinement confinement(forbidden, number(1), number(2), number(3));
  Parent parent(confinement, work);
  send(hostSocket, Tag::Answer, {});
  parent.run();
  _exit(0);
}

} // namespace lanewise::sandbox
