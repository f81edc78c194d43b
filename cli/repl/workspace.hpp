// All that a session has defined. It is a value: an input works on a copy, which is kept only if
// the input succeeds, and `:undo` goes back to an earlier one.
#pragma once

#include "cli/repl/backend.hpp"
#include "cli/repl/program.hpp"
#include "runtime/data/data_file.hpp"

#include <optional>

namespace lanewise::cli::repl {

struct Variable {
  /// What was typed, for as long as the type is open: `rand(9)` may become floats or integers.
  std::string text;
  /// An array here is never written. A call gets a copy.
  Value value;
  Kind kind = Kind::Void;
  /// What `text` names, as it was then. The type decides whether it is bytes or numbers as text.
  std::shared_ptr<const DataFile> file = nullptr;
};

/// The program, or one file that is compiled as it is.
struct Unit {
  std::string source;
  /// What it needs on top of the session's options.
  Options options;
  std::optional<Compiled> compiled;
};

class Workspace {
public:
  Workspace(Backend backend, Options options);

  /// Adds C, and returns the kernels that it defines. A `file` replaces what came from it before.
  std::vector<std::string> define(std::vector<Declaration> declarations,
                                  const std::string &file = {});
  /// Adds a file that the program cannot call.
  std::vector<std::string> loadWhole(std::string source, const std::string &file);
  /// An empty value gives the option its default again.
  void set(std::string_view name, std::string_view value);

  /// Throws if there is no such kernel. A static function becomes one here.
  [[nodiscard]] const Unit &unitOf(std::string_view kernel) const;
  [[nodiscard]] const Signature &signatureOf(std::string_view kernel) const {
    return unitOf(kernel).compiled->signature(kernel);
  }
  [[nodiscard]] Compiled compile(const Unit &unit, const Options &overrides = {}) const;

  [[nodiscard]] std::vector<std::string_view> kernels() const;
  [[nodiscard]] const Program &program() const { return program_; }
  [[nodiscard]] const Options &options() const { return options_; }

  std::map<std::string, Variable, std::less<>> variables;
  /// The kernel that was last defined or called.
  std::string current;
  /// That of the last sound file that was read, or 0.
  mutable unsigned sampleRate = 0;
  /// Inputs that lead to this state.
  std::vector<std::string> script;

private:
  /// Compiles a unit, and returns the kernels that it brings: for C, the new ones and the `fresh`.
  std::vector<std::string> install(const std::string &key, Unit unit,
                                   const std::set<std::string> &fresh);

  [[nodiscard]] Unit programUnit() const;

  Backend backend_;
  Options options_;
  Program program_;
  /// By file; the C program has an empty key.
  std::map<std::string, std::shared_ptr<const Unit>> units_;
  /// For each kernel, the key of the unit that defined it last.
  std::map<std::string, std::string, std::less<>> owners_;
  /// By function, those that were compiled for a static one.
  mutable std::map<std::string, std::shared_ptr<const Unit>, std::less<>> statics_;
};

} // namespace lanewise::cli::repl
