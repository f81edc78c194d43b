#pragma once

#include "bench/rig/frame.hpp"

#include <lanewise/lanewise.hpp>

#include <cstdint>

namespace lanewise::rig {

/// C for `void loop(void *kernel, uint64_t *slots, int64_t calls)`, on a frame's slots.
std::string callerSource(const Signature &signature);

/// Calls any function of one signature with a frame's arguments, whichever compiler made it.
class Caller {
public:
  Caller(const Engine &engine, const Signature &signature);

  /// Calls `kernel` in a bare loop, and leaves its last result in the frame.
  void operator()(void *kernel, Frame &frame, std::int64_t calls = 1) const {
    loop_(kernel, frame.slots().data(), calls);
  }

private:
  Function<void(void *, std::uint64_t *, std::int64_t)> loop_;
};

} // namespace lanewise::rig
