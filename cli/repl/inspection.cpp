#include "cli/repl/inspection.hpp"

#include "cli/listings.hpp"
#include "cli/repl/statements.hpp"
#include "cli/repl/variables.hpp"
#include "cli/terminal.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli::repl {
namespace {

using llvm::StringRef;

std::string kernelIn(StringRef words, const Workspace &workspace) {
  return words.empty() ? workspace.current : words.str();
}

/// From the first line that `starts` picks to the next that starts with `end`. The whole text if
/// there is none, as for a kernel whose symbol has another name.
void printPart(StringRef text, llvm::function_ref<bool(StringRef)> starts, StringRef end) {
  for (const StringRef line : llvm::split(text, '\n'))
    if (starts(line)) {
      text = text.substr(line.data() - text.data());
      text = text.take_front(text.find('\n', text.find(("\n" + end).str()) + 1));
      break;
    }
  for (const StringRef line : llvm::split(text.rtrim(), '\n'))
    if (!line.ltrim().starts_with(".cfi") && !line.starts_with(".Lfunc_end"))
      fmt::print("{}\n", printable(line));
}

/// Whether the text starts with the kernel's symbol, and then `after`.
bool startsWithSymbol(StringRef text, const std::string &kernel, char after) {
  const StringRef symbol = text.split(after).first;
  return symbol.size() < text.size() &&
         (symbol == kernel || (symbol.starts_with("_Z") && !symbol.contains('.') &&
                               symbol.contains(std::to_string(kernel.size()) + kernel)));
}

void printFunction(StringRef ir, const std::string &kernel) {
  printPart(
      ir,
      [&](StringRef line) {
        return line.starts_with("define ") && startsWithSymbol(line.split('@').second, kernel, '(');
      },
      "}");
}

std::vector<StageReport> stagesOf(const std::string &kernel, const Workspace &workspace) {
  return workspace.compile(workspace.unitOf(kernel), {{"stages", "on"}}).report().stages;
}

bool isAbout(const StageReport &stage, StringRef kernel) {
  return stage.function.empty() || startsWithSymbol(stage.function + " ", kernel.str(), ' ');
}

/// `pass` is a name, which stands for its first run, or a number from `:passes`.
std::size_t findStage(std::span<const StageReport> stages, StringRef kernel, StringRef pass) {
  if (std::size_t number = 0; !pass.getAsInteger(10, number) && number < stages.size())
    return number;
  llvm::SetVector<StringRef> names;
  for (const auto [number, stage] : llvm::enumerate(stages)) {
    if (!isAbout(stage, kernel))
      continue;
    if (stage.pass == pass || stage.pass == "lanewise-" + pass.str())
      return number;
    names.insert(stage.pass);
  }
  rejectArguments("there is no pass '{}'; {}", pass.str(),
                  suggest(pass, std::vector<std::string_view>(names.begin(), names.end())));
}

} // namespace

Report reportOn(std::string_view kernel, Report report, const Workspace &workspace) {
  std::set<std::string, std::less<>> reached{std::string(kernel)};
  for (std::vector<std::string> pending{std::string(kernel)}; !pending.empty();) {
    const Declaration *declaration = workspace.program().find(pending.back());
    pending.pop_back();
    for (const std::string &name : declaration ? declaration->mentions : std::set<std::string>())
      if (reached.insert(name).second)
        pending.push_back(name);
  }
  const auto isOther = [&](const auto &entry) {
    // An instance of a template, or a member, goes by the name that it starts with.
    const StringRef name =
        StringRef(entry.function).take_until([](char each) { return each == '<' || each == ':'; });
    // Of a function that the program does not have by name, all that is known is if it is a kernel.
    return !reached.contains(std::string_view(name)) &&
           (workspace.program().find(name) ||
            std::ranges::count(report.kernels, entry.function, &Signature::name));
  };
  std::erase_if(report.loops, isOther);
  std::erase_if(report.rewrites, isOther);
  return report;
}

void showVerdicts(StringRef words, const Workspace &workspace) {
  const std::string kernel = kernelIn(words, workspace);
  printVerdicts(reportOn(kernel, workspace.unitOf(kernel).compiled->report(), workspace));
}

void showPlans(StringRef words, const Workspace &workspace) {
  const std::string kernel = kernelIn(words, workspace);
  printVerdicts(reportOn(
      kernel, workspace.compile(workspace.unitOf(kernel), {{"plans", "on"}}).report(), workspace));
}

void showIr(StringRef words, const Workspace &workspace) {
  llvm::SmallVector<StringRef, 3> parts;
  llvm::SplitString(words, parts);
  const std::string kernel = kernelIn(parts.size() % 2 ? parts.front() : "", workspace);
  if (parts.size() < 2) {
    printFunction(workspace.unitOf(kernel).compiled->code(Format::Ir), kernel);
    return;
  }
  const StringRef side = parts[parts.size() - 2];
  if (parts.size() > 3 || (side != "before" && side != "after"))
    throw Error(ErrorCode::BadArguments,
                "the words are unclear; write :ir [KERNEL] [before|after PASS]");
  const std::vector<StageReport> stages = stagesOf(kernel, workspace);
  std::size_t number = findStage(stages, kernel, parts.back());
  number -= side == "before" && number > 0;
  while (number > 0 && stages[number].ir.empty())
    --number;
  printFunction(stages[number].ir, kernel);
}

void showPasses(StringRef words, const Workspace &workspace) {
  const std::string kernel = kernelIn(words, workspace);
  const std::vector<StageReport> stages = stagesOf(kernel, workspace);
  for (const auto [number, stage] : llvm::enumerate(stages))
    if (!stage.ir.empty() && isAbout(stage, kernel))
      fmt::print("{:4}  {}\n", number, printable(stage.pass));
  fmt::print("{}\n", styled(Style::Faint,
                            "The other passes changed nothing. To see one: :ir after NUMBER"));
}

void showAssembly(StringRef words, const Workspace &workspace) {
  const std::string kernel = kernelIn(words, workspace);
  printPart(
      workspace.unitOf(kernel).compiled->code(Format::Assembly),
      [&](StringRef line) { return startsWithSymbol(line, kernel, ':'); }, ".Lfunc_end");
}

void showDefinitions(StringRef words, const Workspace &workspace) {
  if (const Declaration *declaration = workspace.program().find(words)) {
    fmt::print("{}\n", printable(declaration->text));
    return;
  }
  if (!words.empty()) {
    fmt::print("{}\n", printable(workspace.signatureOf(words).spelling));
    return;
  }
  for (const Declaration &declaration : workspace.program().declarations()) {
    const bool isFunction = declaration.kind == Declaration::Kind::Function;
    const StringRef text = declaration.text;
    if (!isFunction || !llvm::is_contained(workspace.kernels(), declaration.names.front()))
      fmt::print("{}\n",
                 printable(text.take_front(text.find_first_of(isFunction ? "{" : "\r\n")).rtrim()));
  }
  for (const std::string_view kernel : workspace.kernels())
    fmt::print("{}\n", printable(workspace.signatureOf(kernel).spelling));
  for (const auto &[name, variable] : workspace.variables)
    printVariable(name, variable);
}

void checkCall(StringRef call, const Workspace &workspace) {
  const Call vector = evaluateCall(call, workspace);
  const Unit &unit = workspace.unitOf(vector.kernel);
  const Compiled scalar = workspace.compile(unit, referenceOptions());
  const CallResult expected = scalar.call(vector.kernel, copyWithLayout(vector.arguments));
  const CallResult actual = unit.compiled->call(vector.kernel, copyWithLayout(vector.arguments));
  std::optional<Leeway> leeway;
  if (const jit::Settings settings = settingsOf(workspace.options()); settings.pipeline.relaxed)
    leeway.emplace(settings, unit.compiled->code(Format::Ir), vector.arguments,
                   [&](const Arguments &near) { return scalar.call(vector.kernel, near); });
  const std::vector<Comparison> verdicts =
      compareCalls(workspace.signatureOf(vector.kernel), expected, actual, leeway);
  printComparisons(verdicts, reportOn(vector.kernel, unit.compiled->report(), workspace));
  requireAgreement(verdicts);
}

void benchCall(StringRef call, const Workspace &workspace) {
  const Call parsed = evaluateCall(call, workspace);
  printBenchmark(workspace.unitOf(parsed.kernel).compiled->bench(parsed.kernel, parsed.arguments));
}

} // namespace lanewise::cli::repl
