#include "cli/repl/statements.hpp"

#include "cli/listings.hpp"
#include "cli/terminal.hpp"
#include "runtime/values/binding.hpp"
#include "runtime/values/conversion.hpp"
#include "runtime/values/element_syntax.hpp"
#include "runtime/values/overlap.hpp"
#include "runtime/values/value_syntax.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli::repl {
namespace {

using llvm::StringRef;

/// The identifier at the front, if there is one, and the rest without its spaces.
std::pair<StringRef, StringRef> splitName(StringRef text) {
  text = text.trim();
  const StringRef name =
      text.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
  if (name.empty() || llvm::isDigit(name.front()))
    return {"", text};
  return {name, text.drop_front(name.size()).ltrim()};
}

/// NAME and VALUE, or no name and the whole text.
std::pair<StringRef, StringRef> splitAssignment(StringRef text) {
  auto [name, rest] = splitName(text);
  return !name.empty() && rest.consume_front("=") ? std::pair(name, rest.ltrim())
                                                  : std::pair(StringRef(), text.trim());
}

StringRef withoutEnding(StringRef statement) {
  return splitOutside(statement, " //").front().trim().rtrim(';').rtrim();
}

bool isNumberWord(StringRef word) {
  return llvm::is_contained({"nan", "inf", "true", "false"}, word);
}

/// Whether the text is a call of a kernel. One of the user's hides `rand`, `range` and `zeros`.
bool isCall(StringRef text, const Workspace &workspace) {
  const auto [name, rest] = splitName(text);
  return !name.empty() && rest.starts_with('(') &&
         (!llvm::is_contained({"rand", "range", "zeros"}, name) ||
          llvm::is_contained(workspace.kernels(), std::string_view(name)));
}

/// Null if the text is not a bare name.
const Variable *variableIn(StringRef text, const Workspace &workspace) {
  const auto [name, rest] = splitName(text);
  if (const auto found = workspace.variables.find(std::string_view(text));
      found != workspace.variables.end())
    return &found->second;
  if (name.empty() || !rest.empty() || isNumberWord(name))
    return nullptr;
  const std::vector<std::string_view> names(llvm::make_first_range(workspace.variables).begin(),
                                            llvm::make_first_range(workspace.variables).end());
  rejectArguments("there is no variable '{}'; {}", name.str(),
                  names.empty() ? fmt::format("make it, as in {} = rand(1000)", name.str())
                                : suggest(name, names));
}

/// A value is named in messages, and `rand` is seeded, after `name`.
Value parseAs(StringRef text, StringRef name, Parameter parameter, bool isSignless = false,
              const DataFile *file = nullptr) {
  Signature signature;
  signature.inferred = isSignless;
  parameter.name = name;
  signature.parameters = {std::move(parameter)};
  if (file && signature.parameters.front().type.indirection)
    return parseFile(*file, signature, name, Array::zeros);
  return parseValue(text, signature, name, Array::zeros);
}

/// Whether a number in the text ends in `i` or `j`.
bool mentionsImaginary(StringRef text) {
  for (std::size_t end = 1; end <= text.size(); ++end)
    if (StringRef("ijIJ").contains(text[end - 1]) &&
        (end == text.size() || !llvm::isAlpha(text[end])))
      return true;
  return false;
}

/// Without their type, all that can be checked of structs is that they end.
Variable makeRecords(StringRef name, StringRef text) {
  if (splitOutside(text.str() + ",", ",").size() != 2)
    rejectArguments("bad value for '{}': its brackets do not match; write structs as in "
                    "[{{1, 2}}, {{x=3, y=4}}], on one line",
                    name.str());
  return {text.str(), {}, Kind::Void};
}

Variable makeVariable(StringRef name, StringRef text) {
  // A variable's structs are converted wherever they are used.
  text.consume_front("record:");
  if (text.starts_with('{') || (text.starts_with('[') && text.contains('{')))
    return makeRecords(name, text);
  const auto [word, rest] = splitName(text);
  const bool isNumber =
      text.starts_with('(') || (!text.empty() && !StringRef("[\"@").contains(text.front()) &&
                                rest.find_first_of("(:") == StringRef::npos);
  Parameter parameter;
  parameter.type.indirection = !isNumber;
  std::optional<DataFile> file = DataFile::namedBy(text);
  if (file && !file->isNpy())
    return {text.str(), {}, Kind::Void, std::make_shared<DataFile>(std::move(*file))};
  if (file || rest.starts_with(':')) {
    const Value value = parseAs(text, name, parameter, false, file ? &*file : nullptr);
    return {{}, value, std::get<Array>(value).kind()};
  }
  const Kind widest = mentionsImaginary(text) ? Kind::Complex128 : Kind::Float64;
  parameter.type.kind = text.starts_with('"') ? Kind::UInt8 : widest;
  std::ignore = parseAs(text, name, parameter);
  return {text.str(), {}, Kind::Void};
}

/// A copy as other elements, if each has a value there. Bytes stay as they are.
Array copyAs(const Array &array, const Element &element, StringRef name) {
  const bool areBytes = isByte(element.kind) && sizeOf(array.kind()) == 1;
  const Conversion conversion(areBytes ? element : array.element(), element);
  if (!conversion.obstacle().empty())
    rejectArguments(
        "{0} does not fit the kernel, since {1}; make {0} anew, or use another variable",
        name.str(), conversion.obstacle());
  Array copy =
      allocateWithinLimit(Array::zeros, name, element, array.size()).withShape(array.shape());
  if (const auto misfit = conversion.apply(array, copy))
    rejectArguments(
        "{0}[{1}]{2}{3} is {4}, which does not fit {5}; make {0} anew, or use another variable",
        name.str(), misfit->index, misfit->field.empty() ? "" : ".", misfit->field, misfit->number,
        nameOf(misfit->kind));
  return copy;
}

Value pass(StringRef name, const Variable &variable, const Parameter &parameter, bool isSignless) {
  if (!variable.text.empty())
    return parseAs(variable.text, name, parameter, isSignless, variable.file.get());
  const auto *array = std::get_if<Array>(&variable.value);
  if (!array || !parameter.type.indirection)
    return variable.value;
  const Kind wanted = parameter.type.kind;
  // IR's integers would take floats as their bits, which is not what a variable stands for.
  const bool takesAsIs = takesElements(parameter.type, array->element(), isSignless) &&
                         !(isInteger(wanted) && isFloat(array->kind()));
  if (takesAsIs && !isOutput(parameter))
    return *array;
  return copyAs(*array, takesAsIs ? array->element() : parameter.type.element(), name);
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

/// It shares no memory with the original, so that a kernel sees two arrays.
Variable copyOf(Variable variable, StringRef name) {
  if (auto *array = std::get_if<Array>(&variable.value))
    *array = copyAs(*array, array->element(), name);
  return variable;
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
  if (name.empty() || isKeyword(name))
    return false;
  // A macro may make a function, and a type may stand on a line of its own ahead of one.
  const Declaration *known = workspace.program().find(name);
  if (rest.starts_with('('))
    return !known || known->kind != Declaration::Kind::Macro;
  if (rest.empty())
    return workspace.variables.contains(std::string_view(name)) ||
           !(known || name.ends_with("_t") || name == "bool");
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
    const Variable *variable = variableIn(value, workspace);
    if (variable)
      call.variables[parameter.name] = value;
    if (!call.arguments
             .emplace(parameter.name,
                      variable ? pass(value, *variable, parameter, signature.inferred)
                               : parseValue(value, signature, parameter.name, Array::zeros))
             .second)
      rejectArguments("'{}' is given twice; the kernel is {}", parameter.name, signature.spelling);
  }
  shareVariables(call, signature);
  return call;
}

bool execute(StringRef statement, Workspace &workspace) {
  const auto [target, text] = splitAssignment(withoutEnding(statement));
  if (isCall(text, workspace))
    return executeCall(target, text, workspace);
  const Variable *other = variableIn(text, workspace);
  if (target.empty()) {
    printVariable(other ? text : "value", other ? *other : makeVariable("value", text));
    return false;
  }
  workspace.variables.insert_or_assign(target.str(),
                                       other ? copyOf(*other, text) : makeVariable(target, text));
  return true;
}

void printVariable(std::string_view name, const Variable &variable) {
  std::string value = fmt::format("{:.200}", printable(variable.text));
  std::string type = "takes its type from its use";
  if (const auto *array = std::get_if<Array>(&variable.value)) {
    value = formatElements(*array);
    type = fmt::format("{} of {}", array->size(), printable(nameOf(array->element())));
  } else if (variable.text.empty()) {
    value = formatNumber(variable.value, variable.kind);
    type = nameOf(variable.kind);
  }
  fmt::print("{} = {}  {}\n", styled(Style::Strong, printable(name)), value,
             styled(Style::Faint, "(" + type + ")"));
}

} // namespace lanewise::cli::repl
