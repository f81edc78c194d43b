// A call's arguments, laid out in memory so that a stray access faults or shows.
#pragma once

#include "bench/rig/inputs.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lanewise::rig {

/// Where each buffer lies between its two unreadable pages.
enum class Placement : std::uint8_t {
  AtEnd,
  AtStart,
  /// At an offset of its own, such that a page boundary falls among its first elements.
  Misaligned,
};

/// What a call left behind.
struct Outcome {
  std::uint64_t result = 0;
  /// For each buffer, all of its pages if it is writable.
  std::vector<std::vector<std::byte>> pages;
};

class Frame {
public:
  struct Region {
    const Buffer *buffer;
    std::shared_ptr<void> mapping;
    /// The accessible part of the mapping, and where the buffer starts in it.
    std::span<std::byte> pages;
    std::size_t offset;
  };

  /// `inputs` must outlive the frame. Buffers that the kernel may not write are read-only.
  Frame(const Inputs &inputs, Kind result, Placement placement);

  /// Eight bytes for the result, then eight for each argument.
  std::span<std::uint64_t> slots() { return slots_; }
  [[nodiscard]] std::span<const Region> regions() const { return regions_; }

  /// Restores what a call changed.
  void reset();

  [[nodiscard]] Outcome outcome() const;

  /// Describes the first difference from `wanted`, counting the bytes around the buffers. NaNs
  /// equal each other. If `relaxed`, floats may differ by 0.2% of their buffer's largest value.
  [[nodiscard]] std::optional<std::string> differenceFrom(const Outcome &wanted,
                                                          bool relaxed) const;

private:
  static Region place(const Buffer &buffer, Placement placement, std::uint64_t chance);
  static void restore(const Region &region);

  Kind result_;
  std::vector<Region> regions_;
  std::vector<std::uint64_t> slots_;
};

} // namespace lanewise::rig
