// Runs code for AArch64 under qemu-user.
#pragma once

#include "bench/rig/frame.hpp"

#include <boost/process/child.hpp>
#include <boost/process/pipe.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace lanewise::differential {

class Qemu {
public:
  Qemu();
  ~Qemu();
  Qemu(const Qemu &) = delete;
  Qemu &operator=(const Qemu &) = delete;

  /// Makes a shared library of an object, and returns its path.
  std::string link(std::string_view object);

  /// Calls a kernel through the library of its `rig::callerSource`, on a copy of the frame, and
  /// copies back what it has written. Throws if the kernel crashes or hangs.
  void call(const std::string &caller, const std::string &library, const std::string &symbol,
            rig::Frame &frame);

private:
  void receive(std::span<std::byte> bytes);

  std::filesystem::path folder_;
  unsigned libraries_ = 0;
  boost::process::pipe calls_;
  boost::process::pipe answers_;
  boost::process::child guest_;
};

} // namespace lanewise::differential
