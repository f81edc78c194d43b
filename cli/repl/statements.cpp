#include "cli/repl/statements.hpp"

#include "cli/repl/arrays.hpp"
#include "cli/repl/variables.hpp"
#include "cli/terminal.hpp"
#include "runtime/data/value_syntax.hpp"
#include "runtime/values/binding.hpp"
#include "runtime/values/element_syntax.hpp"
#include "runtime/values/overlap.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli::repl {
namespace {

using llvm::StringRef;

/// NAME and VALUE, or no name and the whole text.
std::pair<StringRef, StringRef> splitAssignment(StringRef text) {
  auto [name, rest] = splitName(text);
  return !name.empty() && rest.consume_front("=") ? std::pair(name, rest.ltrim())
                                                  : std::pair(StringRef(), text.trim());
}

StringRef withoutEnding(StringRef statement) {
  return splitOutside(statement, " //").front().trim().rtrim(';').rtrim();
}

/// Whether the text is a call of a kernel. One of the user's hides `rand`, `range` and `zeros`.
bool isCall(StringRef text, const Workspace &workspace) {
  const auto [name, rest] = splitName(text);
  return !name.empty() && rest.starts_with('(') &&
         (!llvm::is_contained({"rand", "range", "zeros"}, name) ||
          llvm::is_contained(workspace.kernels(), std::string_view(name)));
}

/// Makes the arguments that come from one variable one array, as they would be in C.
void shareVariables(Call &call, const Signature &signature) {
  std::map<std::string_view, std::vector<const Parameter *>> uses;
  for (const Parameter &parameter : signature.parameters)
    if (const auto variable = call.variables.find(parameter.name);
        variable != call.variables.end() &&
        std::holds_alternative<Array>(call.arguments.at(parameter.name)))
      uses[variable->second].push_back(&parameter);
  const auto arrayOf = [&](const Parameter *parameter) -> Array & {
    return std::get<Array>(call.arguments.at(parameter->name));
  };
  for (const auto &[name, parameters] : uses) {
    if (parameters.size() == 1)
      continue;
    // Text has a terminator for some parameters only, and an untyped one takes any elements.
    const Parameter *leader = std::ranges::max(parameters, {}, [&](const Parameter *each) {
      return std::pair(arrayOf(each).size(), each->type.kind != Kind::Void);
    });
    const Array shared = copyAs(arrayOf(leader), arrayOf(leader).element(), name);
    const Kind kind = shared.kind();
    for (const Parameter *parameter : parameters) {
      Array &array = arrayOf(parameter);
      if (array.element() == shared.element() ||
          (isInteger(kind) && isInteger(array.kind()) && sizeOf(kind) == sizeOf(array.kind())))
        array = viewInto(shared, 0, array);
      else if (parameter->type.kind == Kind::Void)
        array = shared;
      else if (llvm::any_of(llvm::make_pointee_range(parameters), isOutput))
        rejectArguments("the kernel may write to '{0}', which cannot be {1} for '{2}' and {3} for "
                        "'{4}' at once; pass a copy for one of them, as made by other = {0}",
                        name, nameOf(shared.element()), leader->name, nameOf(array.element()),
                        parameter->name);
    }
  }
}

/// Gives the variables the types that the call has settled, and the contents that it has written.
bool updateVariables(const Call &call, const CallResult &result, Workspace &workspace) {
  bool changes = false;
  for (const bool isWritten : {false, true})
    for (const auto &[parameter, name] : call.variables) {
      const auto *array = std::get_if<Array>(&call.arguments.at(parameter));
      Variable &variable = workspace.variables.at(name);
      // Text gets a terminator for some parameters only, so it stays text until it is written.
      if (!array || (isWritten ? !result.outputs.contains(parameter)
                               : variable.text.empty() || variable.text.starts_with('"')))
        continue;
      // A file that was read as bytes may yet be read as numbers.
      if (!isWritten && variable.file && sizeOf(array->kind()) == 1)
        continue;
      variable = {{}, *array, array->kind()};
      changes = true;
    }
  return changes;
}

bool executeCall(StringRef target, StringRef text, Workspace &workspace) {
  const Call call = evaluateCall(text, workspace);
  const Signature &signature = workspace.signatureOf(call.kernel);
  const auto isSupplied = [&](const Parameter &parameter) {
    return isOutput(parameter) && !call.variables.contains(parameter.name);
  };
  const bool isVoid = signature.result.kind == Kind::Void;
  if (!target.empty() && isVoid && llvm::count_if(signature.parameters, isSupplied) != 1)
    rejectArguments("{} gives no single value to keep in '{}'; pass variables for its outputs",
                    call.kernel, target.str());
  const CallResult result =
      workspace.unitOf(call.kernel).compiled->call(call.kernel, call.arguments);
  printTo(stdout, printable(result.printed));
  workspace.current = call.kernel;
  const bool changes = updateVariables(call, result, workspace);
  const auto give = [&](std::string_view name, const Variable &value, bool isKept) {
    if (isKept && !target.empty())
      name = workspace.variables.insert_or_assign(target.str(), value).first->first;
    printVariable(name, value);
  };
  if (!isVoid)
    give("result", {{}, result.result, signature.result.kind}, true);
  for (const Parameter &parameter : llvm::make_filter_range(signature.parameters, isOutput)) {
    const Array &output = result.outputs.at(parameter.name);
    give(isSupplied(parameter) ? parameter.name : call.variables.at(parameter.name),
         {{}, output, output.kind()}, isVoid && isSupplied(parameter));
  }
  return changes || !target.empty();
}

} // namespace

bool isStatement(StringRef line, const Workspace &workspace) {
  const auto [name, rest] = splitName(withoutEnding(line));
  // No declaration starts in these ways, and one that never ends would swallow the lines after it.
  if (name.empty())
    return !rest.empty() && !StringRef("#/").contains(rest.front()) && !rest.starts_with("[[") &&
           !rest.starts_with("::") && llvm::isASCII(rest.take_front());
  if (isKeyword(name))
    return false;
  if (!rest.empty() && StringRef("[.+-/%").contains(rest.front()) && !rest.starts_with("[[") &&
      !rest.starts_with("/*"))
    return true;
  if (workspace.variables.contains(std::string_view(name)) && !workspace.program().find(name) &&
      !rest.starts_with('('))
    return true;
  // A macro may make a function, and a type may stand on a line of its own ahead of one.
  const Declaration *known = workspace.program().find(name);
  if (rest.starts_with('('))
    return !known || known->kind != Declaration::Kind::Macro;
  if (rest.empty())
    return workspace.variables.contains(std::string_view(name)) ||
           !(known || name.ends_with("_t") ||
             llvm::is_contained({"bool", "template", "constexpr"}, name));
  return rest.starts_with('=');
}

Call evaluateCall(StringRef text, const Workspace &workspace) {
  auto [name, list] = splitName(withoutEnding(text));
  if (name.empty() || !list.consume_front("(") || !list.consume_back(")"))
    rejectArguments(
        "'{:.60}' is not a call; write one such as saxpy(a=2, x=rand(1000)), on one line",
        text.trim().str());
  const Signature &signature = workspace.signatureOf(name);
  checkCallableByName(signature);
  Call call{name.str(), {}, {}};
  if (list.trim().empty())
    return call;
  const std::vector<StringRef> arguments = splitOutside(list, ",");
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const auto [label, value] = splitAssignment(argument);
    if (label.empty() && position >= signature.parameters.size())
      rejectArguments("there are too many arguments; the kernel is {}", signature.spelling);
    const Parameter &parameter =
        label.empty() ? signature.parameters[position] : findParameter(signature, label);
    const std::optional<Variable> part = partIn(value, workspace);
    const Variable *variable = part ? &*part : variableIn(value, workspace);
    if (part && isOutput(parameter))
      rejectArguments("the kernel may write to '{}', and a part is a copy; keep it in a variable "
                      "first, as in part = {}",
                      parameter.name, excerpt(value));
    if (variable && !part)
      call.variables[parameter.name] = value;
    ValueContext context{call.arguments, true, workspace.sampleRate};
    const Value given = variable
                            ? pass(value, *variable, parameter, signature.inferred, workspace)
                            : parseValue(value, signature, parameter.name, Array::zeros, &context);
    workspace.sampleRate = variable ? workspace.sampleRate : context.sampleRate;
    if (!call.arguments.emplace(parameter.name, given).second)
      rejectArguments("'{}' is given twice; the kernel is {}", parameter.name, signature.spelling);
  }
  shareVariables(call, signature);
  return call;
}

bool execute(StringRef statement, Workspace &workspace) {
  statement = withoutEnding(statement);
  if (const std::vector<StringRef> sides = splitOutside(statement, "=");
      sides.size() == 2 && sides.front().rtrim().ends_with(']')) {
    assignPart(sides.front().trim(), sides.back().trim(), workspace);
    return true;
  }
  const auto [target, text] = splitAssignment(statement);
  if (isCall(text, workspace))
    return executeCall(target, text, workspace);
  const std::optional<Variable> part = partIn(text, workspace);
  const Variable *other = part ? &*part : variableIn(text, workspace);
  if (!other && namesVariable(text, workspace))
    rejectArguments("'{}' is not a statement; only a kernel computes, so write one and call it",
                    excerpt(text));
  if (target.empty()) {
    printVariable(other ? text : "value", other ? *other : makeVariable("value", text));
    return false;
  }
  workspace.variables.insert_or_assign(target.str(),
                                       other ? copyOf(*other, text) : makeVariable(target, text));
  return true;
}

} // namespace lanewise::cli::repl
