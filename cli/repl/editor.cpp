#include "cli/repl/editor.hpp"

#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <clocale>
#include <poll.h>
#include <unistd.h>

namespace lanewise::cli::repl {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr int historyLength = 1000;

/// Empty if the user has no home.
fs::path historyPath() {
  const char *state = std::getenv("XDG_STATE_HOME");
  const char *home = std::getenv("HOME");
  if (state && *state)
    return fs::path(state) / "lanewise/history";
  return home && *home ? fs::path(home) / ".local/state/lanewise/history" : fs::path();
}

std::vector<std::string> pathsLike(const fs::path &start) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const fs::directory_entry &entry :
       fs::directory_iterator(start.has_parent_path() ? start.parent_path() : ".", ignored))
    paths.push_back((start.parent_path() / entry.path().filename()).string() +
                    (entry.is_directory(ignored) ? "/" : ""));
  return paths;
}

bool isPasting() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

} // namespace

Editor &Editor::of(EditLine *line) {
  void *editor = nullptr;
  el_get(line, EL_CLIENTDATA, &editor);
  return *static_cast<Editor *>(editor);
}

Editor::Editor(const Session &session) : session_(session), historyFile_(historyPath()) {
  std::setlocale(LC_CTYPE, "");
  line_.reset(el_init("lanewise", stdin, stdout, stderr));
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, historyLength);
  history(history_.get(), &event, H_SETUNIQUE, 1);
  history(history_.get(), &event, H_LOAD, historyFile_.c_str());
  EditLine *line = line_.get();
  el_set(line, EL_CLIENTDATA, this);
  el_set(line, EL_PROMPT, +[](EditLine *asking) { return of(asking).prompt_.data(); });
  el_set(line, EL_EDITOR, "emacs");
  el_set(line, EL_SIGNAL, 1);
  el_set(line, EL_HIST, history, history_.get());
  // el_set would leak copies of these strings.
  el_wset(line, EL_ADDFN, L"complete", L"Completes a word", onTab);
  el_set(line, EL_BIND, "^I", "complete", nullptr);
  el_set(line, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(line, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(line, nullptr);
}

Editor::Reading Editor::read() {
  prompt_ = session_.isInsideInput() ? "... " : "lw> ";
  std::fflush(stdout);
  int count = 0;
  if (const char *text = el_gets(line_.get(), &count))
    return {Reading::Kind::Text, StringRef(text).rtrim('\n').str()};
  const bool isInterrupt = count < 0 && errno == EINTR;
  fmt::print("\n");
  return {isInterrupt ? Reading::Kind::Interrupt : Reading::Kind::End, {}};
}

void Editor::remember(const std::string &input) {
  HistEvent event;
  history(history_.get(), &event, H_ENTER, input.c_str());
  // A home that cannot be written costs only the history.
  std::error_code ignored;
  fs::create_directories(historyFile_.parent_path(), ignored);
  history(history_.get(), &event, H_SAVE, historyFile_.c_str());
}

unsigned char Editor::onTab(EditLine *line, int /*key*/) { return of(line).complete(); }

unsigned char Editor::complete() {
  const LineInfo &info = *el_line(line_.get());
  const StringRef typed(info.buffer, info.cursor - info.buffer);
  if (typed.trim().empty() || isPasting()) {
    el_insertstr(line_.get(), typed.trim().empty() ? "  " : " ");
    return CC_REFRESH;
  }
  const auto inWord = [](char each) { return llvm::isAlnum(each) || each == '_' || each == '-'; };
  StringRef word =
      typed.take_back(llvm::find_if_not(llvm::reverse(typed), inWord) - typed.rbegin());
  const bool isCommandFile = typed.starts_with(":load ") || typed.starts_with(":save ");
  const bool isFile = isCommandFile || typed.contains('@');
  if (isFile)
    word = isCommandFile ? typed.split(' ').second.ltrim() : typed.rsplit('@').second;
  std::vector<std::string> choices =
      isFile ? pathsLike(word.str()) : session_.wordsAfter(typed.drop_back(word.size()));
  std::erase_if(choices, [&](StringRef choice) { return !choice.starts_with(word); });
  if (choices.empty())
    return CC_REFRESH_BEEP;
  llvm::sort(choices);
  const std::string common(choices.front().begin(),
                           std::ranges::mismatch(choices.front(), choices.back()).in1);
  if (common.size() > word.size()) {
    el_insertstr(line_.get(), common.c_str() + word.size());
    return CC_REFRESH;
  }
  fmt::print("\n{}\n", printable(llvm::join(choices, "  ")));
  std::fflush(stdout);
  return CC_REDISPLAY;
}

} // namespace lanewise::cli::repl
