#pragma once

#include "jit/kernel.hpp"

#include <lanewise/lanewise.hpp>

#include <string>
#include <vector>

namespace lanewise {

namespace jit {
struct Settings;
} // namespace jit

/// A compiled module as plain data, which can be cached, or loaded by another process.
struct Artifact {
  /// IR, assembly or an object.
  std::string code;
  Report report;
  std::vector<jit::Kernel> kernels;
  /// What a CPU needs to run the code.
  std::vector<std::string> features;
};

/// Compiles in this process, with `options` on top of `settings`.
Artifact buildArtifact(std::string_view source, Format format, const jit::Settings &settings,
                       const Options &options);

/// Throws if this computer lacks one of the artifact's features.
void checkHostRuns(const Artifact &artifact);

} // namespace lanewise
