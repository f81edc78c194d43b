#pragma once

#include "jit/kernel.hpp"

#include <lanewise/lanewise.hpp>

#include <string>
#include <vector>

namespace lanewise {

namespace jit {
class Compilation;
struct Sequel;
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
  /// The symbols without which it can still load. Each kernel lists those that it needs.
  std::vector<std::string> optionalImports;
  /// False if the same source and files may give other code another time.
  bool isRepeatable = true;
};

/// Compiles in this process.
Artifact buildArtifact(std::string_view source, const jit::Settings &settings, Format format);
/// Runs the front end and then `finish`, which returns the code.
Artifact buildArtifact(std::string_view source, const jit::Settings &settings,
                       const std::function<std::string(jit::Compilation &)> &finish);

/// The object of a tiered module's full build.
Artifact buildArtifact(jit::Sequel sequel);

/// An artifact as bytes: a line of JSON, and the code.
std::string packArtifact(const Artifact &artifact);
Artifact unpackArtifact(std::string_view bytes);

/// Throws if this computer lacks one of the artifact's features.
void checkHostRuns(const Artifact &artifact);

} // namespace lanewise
