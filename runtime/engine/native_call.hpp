// A call with a signature that is known only at run time. The sandbox's runner shares this file, so
// it uses nothing of LLVM.
#pragma once

#include "support/number.hpp"

#include <lanewise/signature.hpp>

#include <chrono>
#include <span>
#include <vector>

namespace lanewise {

/// Each takes up to three words of the stack.
constexpr std::size_t maxParameters = 1024;

/// The arguments of a call are *words*: those of the integer registers, then those of the float
/// registers, and then the stack's.
constexpr std::size_t registerWords = 14;
/// A list of words must be at least this long.
constexpr std::size_t leastWords = registerWords + 16;

struct NativeCall {
  struct Outcome {
    Slot result;
    std::chrono::nanoseconds time;
  };

  NativeCall() = default;
  NativeCall(const Signature &signature, std::vector<Slot> slots);

  Outcome invoke(void *entry) const;

  /// For each parameter its first word, and then the number of words.
  [[nodiscard]] std::vector<std::size_t> places() const;

  Kind result = Kind::Void;
  /// These two are by position. A pointer is a `UInt64`, and a span a `Record`.
  std::vector<Kind> kinds;
  std::vector<Slot> slots;
};

Slot callWithWords(void *entry, std::span<const std::uint64_t> words, Kind result);

} // namespace lanewise
