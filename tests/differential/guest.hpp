// Runs code that the host cannot: for AArch64 under qemu-user, and for AVX-512 under Bochs.
#pragma once

#include "bench/rig/frame.hpp"
#include "tests/differential/workshop.hpp"

#include <boost/process/child.hpp>
#include <boost/process/pipe.hpp>

#include <string>

namespace lanewise::differential {

enum class Emulator : std::uint8_t { Qemu, Bochs };

/// Whether the object file has an instruction that Bochs gets wrong, and so cannot run there.
bool misleadsBochs(const std::string &object);

class Guest {
public:
  /// `caller` is the path of an object of the kernel's `rig::callerSource`.
  Guest(Emulator emulator, Workshop &workshop, const std::string &caller, std::string symbol);

  /// Makes a kernel's object file ready to be called, and returns a path for `call`.
  std::string link(const std::string &object);

  /// Calls the kernel on a copy of the frame, and copies back what it has written. Throws if the
  /// kernel crashes or hangs.
  void call(const std::string &linked, rig::Frame &frame);

private:
  void start(const std::vector<std::string> &command);
  void receive(std::span<std::byte> bytes);

  Emulator emulator_;
  Workshop &workshop_;
  std::string caller_;
  std::string symbol_;
  boost::process::pipe calls_;
  boost::process::pipe answers_;
  boost::process::child guest_;
};

} // namespace lanewise::differential
