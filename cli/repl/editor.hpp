// The terminal's line editor, on libedit.
#pragma once

#include "cli/repl/session.hpp"

#include <histedit.h>

namespace lanewise::cli::repl {

class Editor {
public:
  explicit Editor(const Session &session);
  Editor(const Editor &) = delete;
  Editor &operator=(const Editor &) = delete;

  struct Reading {
    enum class Kind : std::uint8_t { Text, Interrupt, End };
    Kind kind;
    /// Several lines, if they were recalled together.
    std::string text;
  };
  Reading read();

  /// Adds a whole input to the history, which lasts from one session to the next.
  void remember(const std::string &input);

private:
  static Editor &of(EditLine *line);
  static unsigned char onTab(EditLine *line, int key);
  unsigned char complete();

  const Session &session_;
  std::string prompt_;
  std::filesystem::path historyFile_;
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> line_{nullptr, el_end};
};

} // namespace lanewise::cli::repl
