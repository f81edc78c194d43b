// What `run`, `check` and `bench` share: the kernel that they are about.
#pragma once

#include "cli/commands.hpp"
#include "runtime/data/value_syntax.hpp"
#include "runtime/engine/bound_call.hpp"

#include <optional>
#include <string>

namespace lanewise::cli {

/// The request's source, read once so that standard input can be compiled several ways.
class Subject {
public:
  explicit Subject(const Request &request);

  /// Compiles with `overrides` on top of the request's options. The first compile prints warnings.
  Module compile(const Options &overrides = {});
  /// Under `--tune`, also lists the candidates on standard error.
  Module compileOrTune();
  /// Under the request's own options.
  [[nodiscard]] std::string objectCode() const;

  /// Parses the request's values for the kernel that it names.
  [[nodiscard]] BoundCall bind(const Module &module, const Allocator &allocate);

  /// That of the last sound file among the values, or 0.
  [[nodiscard]] unsigned sampleRate() const { return context_.sampleRate; }

private:
  const Request &request_;
  std::string source_;
  Engine engine_;
  /// Under `--tune` the values are bound twice, and a pipe can be read only once.
  std::optional<Arguments> values_;
  ValueContext context_;
  bool warned_ = false;
};

} // namespace lanewise::cli
