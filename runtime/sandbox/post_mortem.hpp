// Says why a worker gave no answer.
#pragma once

#include "runtime/sandbox/channel.hpp"

#include <lanewise/error.hpp>
#include <lanewise/sandbox.hpp>

#include <span>

namespace lanewise::sandbox {

/// One of a call's arrays, or several that overlap, as its worker sees them.
struct NamedPages {
  /// With its quotes, as in "'x'" or "'x' or 'y'".
  std::string name;
  Mapping pages;
};

/// `last` is what came in place of an answer.
Error explainCompile(const Message &last, const SandboxSettings &settings);
Error explainRun(const Message &last, const SandboxSettings &settings,
                 std::span<const NamedPages> arrays, std::string_view printed = {});

} // namespace lanewise::sandbox
