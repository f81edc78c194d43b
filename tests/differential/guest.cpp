#include "tests/differential/guest.hpp"

#include <boost/process/args.hpp>
#include <boost/process/io.hpp>
#include <boost/process/system.hpp>
#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace lanewise::differential {

namespace process = boost::process;

constexpr const char *qemuGuest = LANEWISE_GUESTS "/qemu_guest";
constexpr const char *bochsGuest = LANEWISE_GUESTS "/bochs_guest.o";
constexpr const char *linker = LANEWISE_TOOLS "/ld.lld";
constexpr const char *runInBochs = LANEWISE_ROOT "/tests/emulator/run.py";

bool misleadsBochs(const std::string &object) {
  return process::system("/usr/bin/env", "python3", "-B", LANEWISE_ROOT "/tests/emulator/doubts.py",
                         object) == 0;
}

Guest::Guest(Emulator emulator, Workshop &workshop, const std::string &caller, std::string symbol)
    : emulator_(emulator), workshop_(workshop), symbol_(std::move(symbol)) {
  // If the emulator has not started, writing throws.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  caller_ = emulator == Emulator::Qemu ? link(caller) : caller;
  if (emulator == Emulator::Qemu)
    start({"qemu-aarch64", "-cpu", "max,pauth=off", "-L", "/usr/aarch64-linux-gnu", qemuGuest});
}

void Guest::start(const std::vector<std::string> &command) {
  calls_ = {};
  answers_ = {};
  guest_ = process::child("/usr/bin/env", process::args(command),
                          process::std_in<calls_, process::std_out> answers_);
}

std::string Guest::link(const std::string &object) {
  if (emulator_ == Emulator::Qemu)
    return workshop_.make({linker, "--threads=1", "-shared", "-Bsymbolic", object});
  return workshop_.make({clang, "-static", "-s", "-fuse-ld=lld", "-rtlib=compiler-rt",
                         "-unwindlib=libgcc", "-Wl,--threads=1,--defsym=linkedKernel=" + symbol_,
                         bochsGuest, caller_, object, "-lm"});
}

void Guest::call(const std::string &linked, rig::Frame &frame) {
  std::string message;
  const auto send = [&](const auto &items) {
    const auto bytes = std::as_bytes(std::span(items));
    message.append(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  };
  const auto sendCounted = [&](const auto &items) {
    send(std::array{items.size()});
    send(items);
  };
  for (const std::string &text : {caller_, linked, symbol_})
    sendCounted(text);
  sendCounted(frame.slots());
  send(std::array{frame.regions().size()});
  for (const rig::Frame::Region &region : frame.regions()) {
    send(std::array<std::uint64_t, 3>{reinterpret_cast<std::uintptr_t>(region.pages.data()),
                                      region.pages.size(), region.buffer->writable ? 1U : 0U});
    send(region.pages);
  }
  // Bochs takes all of its input before it starts, and so serves one call.
  if (emulator_ == Emulator::Bochs)
    start({"python3", "-B", runInBochs, LANEWISE_BUILD, linked});
  calls_.write(message.data(), static_cast<int>(message.size()));
  if (emulator_ == Emulator::Bochs)
    calls_.close();

  receive(std::as_writable_bytes(frame.slots().first(1)));
  for (const rig::Frame::Region &region : frame.regions())
    if (region.buffer->writable)
      receive(region.pages);
  if (emulator_ == Emulator::Bochs)
    guest_.wait();
}

void Guest::receive(std::span<std::byte> bytes) {
  for (int count = 1; !bytes.empty() && count > 0; bytes = bytes.subspan(count))
    count = answers_.read(reinterpret_cast<char *>(bytes.data()), static_cast<int>(bytes.size()));
  if (bytes.empty())
    return;
  guest_.wait();
  const int status = guest_.native_exit_code();
  throw std::runtime_error(
      WIFSIGNALED(status) ? fmt::format("crashed in the emulator: {}", strsignal(WTERMSIG(status)))
                          : fmt::format("the emulator has ended with {}", WEXITSTATUS(status)));
}

} // namespace lanewise::differential
