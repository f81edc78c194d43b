#include "cli/repl/session.hpp"

#include "cli/listings.hpp"
#include "cli/repl/arrays.hpp"
#include "cli/repl/inspection.hpp"
#include "cli/repl/statements.hpp"
#include "cli/terminal.hpp"
#include "jit/frontend/language.hpp"
#include "jit/frontend/standard_headers.hpp"
#include "jit/settings.hpp"
#include "runtime/engine/source_file.hpp"
#include "support/files.hpp"
#include "support/plain_text.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli::repl {
namespace {

using llvm::StringRef;

constexpr std::size_t maxUndo = 20;
constexpr unsigned maxScriptDepth = 8;

constexpr std::string_view languageHelp =
    R"(Type or paste C: functions, types, macros and includes. For C++, include one of its headers.

  x = rand(1000)                   A variable. Also 2, [1,2,3], "text", zeros(N), @data.npy, @t.csv:price
  x[0], x[10:20], x[3] = 1         An element, a part, and a change
  saxpy(1000, 2, x, y)             A call, which updates y
  saxpy(a=2, x=x, y=y)             The same by name; n follows from x
  total = sum(x=x)                 Keeps a result

)";

/// The rest of a line as a path, with or without quotes.
std::string pathIn(StringRef words, std::string_view command) {
  if (words.size() > 1 && words.front() == words.back() && StringRef("\"'").contains(words.front()))
    words = words.drop_front().drop_back();
  if (words.empty() || words == "-")
    rejectArguments("no file is named; write :{} FILE", command);
  return words.str();
}

bool hasExtension(StringRef path, std::initializer_list<StringRef> extensions) {
  return llvm::any_of(extensions, [&](StringRef each) { return path.ends_with_insensitive(each); });
}

/// Shows the new kernels, and the warnings that the workspace did not have before.
void announce(const std::vector<std::string> &kernels, const Workspace &workspace,
              const Workspace &before) {
  if (kernels.empty())
    return;
  const Report &report = workspace.unitOf(kernels.front()).compiled->report();
  std::set<std::string> known;
  for (const std::string_view kernel : before.kernels())
    for (const Diagnostic &diagnostic : before.unitOf(kernel).compiled->report().diagnostics)
      known.insert(diagnostic.rendered);
  for (const Diagnostic &diagnostic : report.diagnostics)
    if (!known.contains(diagnostic.rendered))
      printDiagnostics({&diagnostic, 1});
  for (const std::string &kernel : kernels) {
    const Report own = reportOn(kernel, report, workspace);
    fmt::print("{}: {}\n", styled(Style::Strong, printable(kernel)),
               own.loops.empty() ? "no loops" : loopSummary(own));
  }
}

} // namespace

std::span<const Session::Command> Session::commands() {
  const auto look = [](auto show) {
    return [show](Session &session, StringRef words) { show(words, session.workspace_); };
  };
  static const std::vector<Command> table{
      {"explain", "[KERNEL]", "What happened to each loop, and why", look(showVerdicts)},
      {"plan", "[KERNEL]", "The same, with the vectorizer's plans", look(showPlans)},
      {"ir", "[KERNEL] [before|after PASS]", "LLVM IR, final or at a pass", look(showIr)},
      {"passes", "[KERNEL]", "The passes that changed the IR", look(showPasses)},
      {"asm", "[KERNEL]", "Assembly", look(showAssembly)},
      {"check", "CALL", "Compares vector code with scalar code", look(checkCall)},
      {"bench", "CALL", "Times Lanewise's vectorizer, LLVM's and none", look(benchCall)},
      {"set", "[OPTION [VALUE]]", "Shows the options, or sets or resets one", &Session::set},
      {"list", "[NAME]", "All definitions and variables, or one's source", look(showDefinitions)},
      {"plot", "NAME", "Draws an array", look(plotVariable)},
      {"load", "FILE", "Reads C, C++, IR, or a script from :save", &Session::load},
      {"save", "[NAME] FILE", "Writes an array, or a script that leads to this state",
       &Session::save},
      {"undo", "", "Takes back the last change", &Session::undo},
      {"help", "", "Shows this", &Session::help},
      {"quit", "", "Leaves, as Ctrl-D does",
       [](Session &session, StringRef) { session.hasQuit_ = true; }},
  };
  return table;
}

const Session::Command *Session::findCommand(StringRef line) {
  const auto found =
      llvm::find_if(commands(), [word = llvm::getToken(line).first](const Command &command) {
        return word.starts_with(':') && word.drop_front() == StringRef(command.name);
      });
  return found == commands().end() ? nullptr : &*found;
}

void Session::attempt(StringRef input, llvm::function_ref<bool(Workspace &)> change) {
  Workspace next = workspace_;
  if (!change(next)) {
    workspace_.current = next.current;
    return;
  }
  if (!input.empty())
    next.script.push_back(input.rtrim().str());
  earlier_.push_back(std::exchange(workspace_, std::move(next)));
  if (earlier_.size() > maxUndo)
    earlier_.pop_front();
}

void Session::feed(StringRef line) {
  line = line.rtrim('\r');
  if (line.starts_with(':') && findCommand(line))
    flush();
  if (pending_.empty() && line.ltrim().starts_with(':')) {
    runCommand(line.trim());
  } else if (pending_.empty() && isStatement(line, workspace_)) {
    attempt(line, [&](Workspace &next) { return execute(line, next); });
  } else {
    pending_.append(line) += '\n';
    // An input ends only where a line does not go on, so most lines need no look at the whole.
    const bool mayEnd = line.trim().empty() || !llvm::isSpace(line.front()) ||
                        line.trim().starts_with('}') || pending_.size() < 4096;
    const auto end = mayEnd ? splitDeclarations(pending_).end : Declarations::End::Open;
    if (end == Declarations::End::Whole || pending_.size() > jit::maxSourceBytes ||
        (end == Declarations::End::Short && line.trim().empty()))
      flush();
  }
}

void Session::flush() {
  const std::string text = std::exchange(pending_, {});
  attempt(text, [&](Workspace &next) {
    Declarations declarations = splitDeclarations(text);
    if (declarations.list.empty())
      return false;
    announce(next.define(std::move(declarations.list)), next, workspace_);
    return true;
  });
}

void Session::runCommand(StringRef line) {
  const auto [word, rest] = llvm::getToken(line);
  if (const Command *command = findCommand(line)) {
    command->run(*this, rest.trim());
    return;
  }
  std::vector<std::string_view> names;
  for (const Command &command : commands())
    names.push_back(command.name);
  rejectArguments("there is no command '{}'; {}", word.str(), suggest(word.drop_front(), names));
}

void Session::load(StringRef words) {
  const std::string path = pathIn(words, "load");
  const std::string bytes = readSource(path);
  if (jit::languageByName(path) == jit::Language::Auto && !hasExtension(path, {".h"})) {
    replay(plainText(bytes), path);
    return;
  }
  // The program's declarations are put in order by their names, which the REPL cannot see in a
  // project's own headers.
  std::vector<Declaration> declarations;
  const bool isC = hasExtension(path, {".c", ".h"});
  if (isC)
    declarations = splitDeclarations(plainText(bytes)).list;
  const bool joins = isC && llvm::none_of(declarations, [](const Declaration &each) {
                       const StringRef header = headerOf(each);
                       // It may be within a conditional.
                       return header.empty() ? StringRef(each.text).contains("#include \"")
                                             : !jit::isStandardHeader(header.trim("<>\""));
                     });
  attempt(fmt::format(":load \"{}\"", path), [&](Workspace &next) {
    announce(joins ? next.define(declarations, path) : next.loadWhole(bytes, path), next,
             workspace_);
    return true;
  });
}

void Session::replay(StringRef script, const std::string &file) {
  if (depth_ == maxScriptDepth)
    throw Error(ErrorCode::TooLarge,
                fmt::format("scripts are nested more than {} deep; check whether one loads itself",
                            maxScriptDepth));
  attempt("", [&](Workspace &next) {
    Session inner(next);
    inner.depth_ = depth_ + 1;
    unsigned number = 0;
    try {
      for (const StringRef line : llvm::split(script, '\n')) {
        ++number;
        if (!inner.hasQuit_)
          inner.feed(line);
      }
      inner.flush();
    } catch (const Error &error) {
      throw Error(error.code(),
                  fmt::format("{}\nThat is at line {} of {}, so none of it is loaded.",
                              error.what(), number, file));
    }
    next = std::move(inner.workspace_);
    return true;
  });
}

void Session::save(StringRef words) {
  if (const auto [name, rest] = llvm::getToken(words);
      !rest.empty() && namesVariable(name, workspace_)) {
    saveVariable(name, pathIn(rest.trim(), "save NAME"), workspace_);
    return;
  }
  const std::string path = pathIn(words, "save");
  if (jit::languageByName(path) != jit::Language::Auto ||
      hasExtension(path, {".h", ".npy", ".csv", ".tsv", ".json", ".wav", ".raw", ".bin"}))
    rejectArguments("'{}' is not a name for a script; use one such as session.lw, or to save an "
                    "array, put its variable's name first",
                    path);
  writeFile(path, {fmt::format("{}\n", fmt::join(workspace_.script, "\n"))});
  fmt::print("Saved {} to {}.\n", countOf(workspace_.script.size(), "input"), printable(path));
}

void Session::set(StringRef words) {
  if (!words.empty()) {
    const auto [name, rest] = llvm::getToken(words, " \t=");
    attempt(":set " + words.str(), [&](Workspace &next) {
      next.set(name, rest.ltrim(" \t="));
      return true;
    });
    return;
  }
  for (const OptionInfo &option : Options::table()) {
    std::string value(option.defaultValue);
    for (const auto &[name, given] : workspace_.options().settings())
      if (name == option.name)
        value = option.repeatable && !value.empty() ? fmt::format("{}, {}", value, given) : given;
    fmt::print("{:12} {:10} {}\n", option.name, printable(value),
               styled(Style::Faint, option.values));
  }
}

void Session::undo(StringRef /*words*/) {
  if (earlier_.empty())
    rejectArguments("there is nothing to undo; only the last {} changes are kept", maxUndo);
  const std::vector<std::string> undone =
      std::exchange(workspace_, std::move(earlier_.back())).script;
  earlier_.pop_back();
  for (const StringRef input : llvm::drop_begin(undone, workspace_.script.size()))
    fmt::print("Undid: {}\n", printable(input.split('\n').first));
}

void Session::help(StringRef /*words*/) { // NOLINT(readability-convert-member-functions-to-static)
  printTo(stdout, languageHelp);
  for (const Command &command : commands())
    fmt::print("  {:32} {}\n", fmt::format(":{} {}", command.name, command.arguments),
               command.help);
}

std::vector<std::string> Session::wordsAfter(StringRef start) const {
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(start, parts);
  std::vector<std::string> words;
  if (start.trim() == ":") {
    for (const Command &command : commands())
      words.emplace_back(command.name);
  } else if (!parts.empty() && parts.front() == ":set") {
    for (const OptionInfo &option : Options::table())
      if (parts.size() == 1)
        words.emplace_back(option.name);
      else if (parts[1] == StringRef(option.name) && StringRef(option.values).contains('|'))
        for (const StringRef value : llvm::split(option.values, '|'))
          words.emplace_back(value);
  } else {
    for (const std::string_view kernel : workspace_.kernels())
      words.emplace_back(kernel);
    llvm::append_range(words, llvm::make_first_range(workspace_.variables));
  }
  return words;
}

} // namespace lanewise::cli::repl
