#include "cli/repl/editor.hpp"
#include "cli/terminal.hpp"
#include "support/plain_text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <iostream>

namespace lanewise::cli {
namespace {

using repl::Editor;
using repl::Session;

/// Tells of a failure, and returns whether there was none.
bool succeeds(llvm::function_ref<void()> action, std::string_view place = {}) {
  try {
    action();
  } catch (const Error &error) {
    std::fflush(stdout);
    printError(error);
    printTo(stderr, place);
    return false;
  } catch (const std::bad_alloc &) {
    printError("out of memory; use smaller arrays");
    return false;
  }
  std::fflush(stdout);
  return true;
}

int runScript(Session &session) {
  bool allSucceed = true;
  std::string place;
  std::string line;
  for (unsigned number = 1; !session.hasQuit() && std::getline(std::cin, line); ++number) {
    place = fmt::format("That is at line {} of the input.\n", number);
    allSucceed &= succeeds([&] { session.feed(number == 1 ? plainText(line) : line); }, place);
  }
  allSucceed &= succeeds([&] { session.flush(); }, place);
  return allSucceed ? exitSuccess : exitFault;
}

int converse(Session &session) {
  repl::catchInterrupts();
  Editor editor(session);
  fmt::print("Lanewise {}. Type C, call it, or try :help.\n", version());
  std::vector<std::string> lines;
  while (!session.hasQuit()) {
    const auto [kind, text] = editor.read();
    if (kind == Editor::Reading::Kind::End)
      break;
    if (kind == Editor::Reading::Kind::Interrupt) {
      session.discard();
      lines.clear();
      continue;
    }
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      succeeds([&] { session.feed(line); });
    if (!llvm::StringRef(text).trim().empty())
      lines.push_back(text);
    if (!session.isInsideInput() && !lines.empty())
      editor.remember(llvm::join(std::exchange(lines, {}), "\n"));
  }
  return exitSuccess;
}

} // namespace

int runRepl(const Request &request) {
  repl::Workspace workspace(repl::Backend(request), request.options);
  for (const auto &[name, value] : request.options.settings())
    if (!name.starts_with("cache"))
      workspace.script.push_back(fmt::format(":set {} {}", name, value));
  Session session(std::move(workspace));
  return isTerminal(stdin) && isTerminal(stdout) ? converse(session) : runScript(session);
}

} // namespace lanewise::cli
