#pragma once

#include "bench/results.hpp"
#include "bench/rig/caller.hpp"

#include <map>
#include <span>

namespace lanewise::bench {

/// Gives Google Benchmark its flags, on top of those that a race needs. False if one is unknown.
bool setUpTiming(std::span<const std::string> flags);

/// Nanoseconds a call for each contender: its best batch, with the batches of all in random order.
/// Throws `std::runtime_error` if the result of Lanewise or of the intrinsics is wrong.
std::map<Contender, double> race(const std::map<Contender, void *> &kernels,
                                 const rig::Caller &call, rig::Frame &frame, bool isTolerant);

} // namespace lanewise::bench
