#include "tests/differential/qemu.hpp"

#include <boost/process/io.hpp>
#include <boost/process/system.hpp>
#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <fstream>

namespace lanewise::differential {

namespace process = boost::process;

Qemu::Qemu() {
  std::string name = std::filesystem::temp_directory_path() / "lanewise-qemu-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make a folder");
  folder_ = name;
  // If qemu has not started, writing throws.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  guest_ = process::child("/usr/bin/env", "qemu-aarch64", "-cpu", "max,pauth=off", "-L",
                          "/usr/aarch64-linux-gnu", LANEWISE_QEMU_GUEST,
                          process::std_in<calls_, process::std_out> answers_);
}

Qemu::~Qemu() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Qemu::link(std::string_view object) {
  const std::string path = folder_ / std::to_string(libraries_++);
  std::ofstream(path + ".o", std::ios::binary) << object;
  if (process::system(LANEWISE_LINKER, "--threads=1", "-shared", "-Bsymbolic", path + ".o", "-o",
                      path + ".so") != 0)
    throw std::runtime_error("cannot link the object");
  return path + ".so";
}

void Qemu::call(const std::string &caller, const std::string &library, const std::string &symbol,
                rig::Frame &frame) {
  std::string message;
  const auto send = [&](const auto &items) {
    const auto bytes = std::as_bytes(std::span(items));
    message.append(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  };
  const auto sendCounted = [&](const auto &items) {
    send(std::array{items.size()});
    send(items);
  };
  for (const std::string &text : {caller, library, symbol})
    sendCounted(text);
  sendCounted(frame.slots());
  send(std::array{frame.regions().size()});
  for (const rig::Frame::Region &region : frame.regions()) {
    send(std::array<std::uint64_t, 3>{reinterpret_cast<std::uintptr_t>(region.pages.data()),
                                      region.pages.size(), region.buffer->writable ? 1U : 0U});
    send(region.pages);
  }
  calls_.write(message.data(), static_cast<int>(message.size()));

  receive(std::as_writable_bytes(frame.slots().first(1)));
  for (const rig::Frame::Region &region : frame.regions())
    if (region.buffer->writable)
      receive(region.pages);
}

void Qemu::receive(std::span<std::byte> bytes) {
  for (int count = 1; !bytes.empty() && count > 0; bytes = bytes.subspan(count))
    count = answers_.read(reinterpret_cast<char *>(bytes.data()), static_cast<int>(bytes.size()));
  if (bytes.empty())
    return;
  guest_.wait();
  const int status = guest_.native_exit_code();
  throw std::runtime_error(WIFSIGNALED(status)
                               ? fmt::format("crashed under qemu: {}", strsignal(WTERMSIG(status)))
                               : "qemu has ended");
}

} // namespace lanewise::differential
