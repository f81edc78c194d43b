// Says why a worker gave no answer.
#pragma once

#include "runtime/sandbox/channel.hpp"

#include <lanewise/error.hpp>
#include <lanewise/sandbox.hpp>

#include <span>

namespace lanewise::sandbox {

/// One of a call's arrays, as its worker sees it.
struct NamedPages {
  std::string_view name;
  Mapping pages;
};

/// `last` is what came in place of an answer.
Error explainCompile(const Message &last, const SandboxSettings &settings);
Error explainRun(const Message &last, const SandboxSettings &settings,
                 std::span<const NamedPages> arrays);

} // namespace lanewise::sandbox
