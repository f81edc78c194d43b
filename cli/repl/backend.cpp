#include "cli/repl/backend.hpp"

#include "cli/remote.hpp"

#include <atomic>
#include <csignal>
#include <future>
#include <thread>

namespace lanewise::cli::repl {
namespace {

using namespace std::chrono_literals;

/// A signal handler can reach nothing but a global.
std::atomic<bool> interrupted;

/// Runs `work` on the variant's alternative in another thread, which an interrupt leaves behind. So
/// `work` must own all that it uses.
template <typename Result>
Result interruptibly(const std::variant<Sandbox, Client> &place, const auto &variant,
                     const auto &work) {
  interrupted = false;
  std::packaged_task<Result()> task([=] { return std::visit(work, variant); });
  std::future<Result> outcome = task.get_future();
  std::thread(std::move(task)).detach();
  while (outcome.wait_for(10ms) != std::future_status::ready) {
    if (!interrupted)
      continue;
    const auto *sandbox = std::get_if<Sandbox>(&place);
    while (sandbox && outcome.wait_for(10ms) != std::future_status::ready)
      sandbox->interrupt();
    throw Error(ErrorCode::Interrupted, "interrupted; nothing has changed");
  }
  return outcome.get();
}

std::variant<Sandbox, Client> placeFor(const Request &request) {
  if (!request.remote.empty())
    return connect(request);
  // The user is there to interrupt, and the memory and the files are the user's own.
  SandboxSettings settings;
  settings.compileTimeout = settings.runTimeout = 1h;
  settings.compileMemory = settings.runMemory = std::size_t{4} << 30;
  settings.readsFiles = true;
  return Sandbox(settings);
}

} // namespace

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  sigaction(SIGINT, &action, nullptr);
}

const Report &Compiled::report() const {
  return std::visit([](const auto &module) -> const Report & { return module.report(); }, code_);
}

const Signature &Compiled::signature(std::string_view name) const {
  return std::visit([&](const auto &module) -> const Signature & { return module.signature(name); },
                    code_);
}

CallResult Compiled::call(const std::string &name, const Arguments &arguments) const {
  return interruptibly<CallResult>(
      place_, code_, [=](const auto &module) { return module.call(name, arguments); });
}

Benchmark Compiled::bench(const std::string &name, const Arguments &arguments) const {
  return interruptibly<Benchmark>(
      place_, code_, [=](const auto &module) { return module.bench(name, arguments); });
}

std::string Compiled::code(Format format) const {
  return interruptibly<std::string>(place_, code_,
                                    [=](const auto &module) { return module.code(format); });
}

Backend::Backend(const Request &request) : place_(placeFor(request)) {}

Compiled Backend::compile(const std::string &source, const Options &options) const {
  return {place_, interruptibly<Compiled::Code>(place_, place_, [=](const auto &place) {
            return Compiled::Code(place.compile(source, options));
          })};
}

} // namespace lanewise::cli::repl
