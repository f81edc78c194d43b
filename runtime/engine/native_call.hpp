// A call with a signature that is known only at run time. The sandbox's runner shares this file, so
// it uses nothing of LLVM.
#pragma once

#include "support/number.hpp"

#include <lanewise/signature.hpp>

#include <chrono>
#include <vector>

namespace lanewise {

struct NativeCall {
  struct Outcome {
    Slot result;
    std::chrono::nanoseconds time;
  };

  NativeCall() = default;
  NativeCall(const Signature &signature, std::vector<Slot> slots);

  Outcome invoke(void *entry) const;

  Kind result = Kind::Void;
  /// These two are by position. A pointer is a `UInt64`.
  std::vector<Kind> kinds;
  std::vector<Slot> slots;
};

} // namespace lanewise
