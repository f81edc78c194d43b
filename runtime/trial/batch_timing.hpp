// How a kernel is timed, in this process and in the sandbox's runner alike.
#pragma once

#include "support/number.hpp"
#include "support/stopwatch.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

namespace lanewise {

using CallTime = std::chrono::duration<double, std::nano>;

/// A compiled loop of native calls. A call by name costs more than a short kernel does.
using Repeater = void(void *kernel, const Slot *slots, std::uint64_t count);

/// No round starts after this, so that a slow kernel is still answered soon.
constexpr std::chrono::nanoseconds timingBudget = std::chrono::seconds(2);

/// The time of one call to each entry: the best of interleaved batches, with `restore` after each.
template <typename Restore>
std::vector<CallTime> timeBatches(Repeater *repeat, std::span<void *const> entries,
                                  const Slot *slots, std::chrono::nanoseconds budget,
                                  const Restore &restore) {
  constexpr std::chrono::milliseconds batchTime(1);
  constexpr unsigned maxRounds = 50;
  std::vector<CallTime> best(entries.size(), CallTime::max());
  const Stopwatch whole;
  for (unsigned round = 0; round < maxRounds && (round == 0 || whole.elapsed() < budget); ++round)
    for (std::size_t index = 0; index < entries.size(); ++index) {
      CallTime &time = best[index];
      // Each batch is sized by the best time so far, so the first has one call.
      const auto count = 1 + static_cast<std::uint64_t>(batchTime / std::max(time, CallTime(1)));
      const Stopwatch batch;
      repeat(entries[index], slots, count);
      time = std::min(time, CallTime(batch.elapsed()) / count);
      restore();
    }
  return best;
}

} // namespace lanewise
