// Takes lines, gathers them into inputs, and carries those out.
#pragma once

#include "cli/repl/workspace.hpp"

#include <llvm/ADT/StringRef.h>

#include <deque>

namespace lanewise::cli::repl {

class Session {
public:
  explicit Session(Workspace workspace) : workspace_(std::move(workspace)) {}

  /// Takes one line without its ending. Throws if it completes an input that fails, and nothing has
  /// then changed.
  void feed(llvm::StringRef line);
  /// Carries out an unfinished input, so that its fault is told.
  void flush();
  void discard() { pending_.clear(); }

  [[nodiscard]] bool isInsideInput() const { return !pending_.empty(); }
  [[nodiscard]] bool hasQuit() const { return hasQuit_; }
  /// What may come after `start`, the text of a line up to the word that is being typed.
  [[nodiscard]] std::vector<std::string> wordsAfter(llvm::StringRef start) const;

private:
  struct Command {
    std::string_view name;
    std::string_view arguments;
    std::string_view help;
    std::function<void(Session &, llvm::StringRef)> run;
  };
  static std::span<const Command> commands();
  static const Command *findCommand(llvm::StringRef line);

  /// Keeps the changed copy if `change` returns true, and notes `input` in its script.
  void attempt(llvm::StringRef input, llvm::function_ref<bool(Workspace &)> change);
  void runCommand(llvm::StringRef line);
  void load(llvm::StringRef words);
  void replay(llvm::StringRef script, const std::string &file);
  void save(llvm::StringRef words);
  void set(llvm::StringRef words);
  void undo(llvm::StringRef words);
  void help(llvm::StringRef words);

  Workspace workspace_;
  std::deque<Workspace> earlier_;
  std::string pending_;
  /// How many scripts are being replayed around this session.
  unsigned depth_ = 0;
  bool hasQuit_ = false;
};

} // namespace lanewise::cli::repl
