#include "cli/repl/variables.hpp"

#include "cli/listings.hpp"
#include "cli/terminal.hpp"
#include "runtime/data/conversion.hpp"
#include "runtime/data/value_syntax.hpp"
#include "runtime/values/element_syntax.hpp"
#include "support/dimensions.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli::repl {
namespace {

using llvm::StringRef;

bool isNumberWord(StringRef word) {
  return llvm::is_contained({"nan", "inf", "true", "false"}, word);
}

/// A value is named in messages, and `rand` is seeded, after `name`.
Value parseAs(StringRef text, StringRef name, Parameter parameter, bool isSignless = false,
              const DataFile *file = nullptr, ValueContext *context = nullptr) {
  Signature signature;
  signature.inferred = isSignless;
  parameter.name = name;
  signature.parameters = {std::move(parameter)};
  if (file && signature.parameters.front().type.indirection)
    return parseFile(*file, signature, name, Array::zeros, context);
  return parseValue(text, signature, name, Array::zeros, context);
}

/// Whether a number in the text ends in `i` or `j`.
bool mentionsImaginary(StringRef text) {
  for (std::size_t end = 1; end <= text.size(); ++end)
    if (StringRef("ijIJ").contains(text[end - 1]) &&
        (end == text.size() || !llvm::isAlpha(text[end])))
      return true;
  return false;
}

bool isNumber(StringRef text) {
  return text.starts_with('(') || (!text.empty() && !StringRef("[\"@").contains(text.front()) &&
                                   splitName(text).second.find_first_of("(:") == StringRef::npos);
}

Kind widestKindOf(StringRef text) {
  if (text.starts_with('"'))
    return Kind::UInt8;
  return mentionsImaginary(text) ? Kind::Complex128 : Kind::Float64;
}

/// Without their type, all that can be checked of structs is that they end.
Variable makeRecords(StringRef name, StringRef text) {
  if (splitOutside(text.str() + ",", ",").size() != 2)
    rejectArguments("bad value for '{}': its brackets do not match; write structs as in "
                    "[{{1, 2}}, {{x=3, y=4}}], on one line",
                    name.str());
  return {text.str(), {}, Kind::Void};
}

} // namespace

std::pair<StringRef, StringRef> splitName(StringRef text) {
  text = text.trim();
  const StringRef name =
      text.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
  if (name.empty() || llvm::isDigit(name.front()))
    return {"", text};
  return {name, text.drop_front(name.size()).ltrim()};
}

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

Variable makeVariable(StringRef name, StringRef text) {
  // A variable's structs are converted wherever they are used.
  text.consume_front("record:");
  if (text.starts_with('{') || (text.starts_with('[') && text.contains('{')))
    return makeRecords(name, text);
  const StringRef rest = splitName(text).second;
  Parameter parameter;
  parameter.type.indirection = !isNumber(text);
  std::optional<DataFile> file = DataFile::namedBy(text);
  if (file && !file->isNpy())
    return {text.str(), {}, Kind::Void, std::make_shared<DataFile>(std::move(*file))};
  if (file || rest.starts_with(':')) {
    const Value value = parseAs(text, name, parameter, false, file ? &*file : nullptr);
    return {{}, value, std::get<Array>(value).kind()};
  }
  parameter.type.kind = widestKindOf(text);
  std::ignore = parseAs(text, name, parameter);
  return {text.str(), {}, Kind::Void};
}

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

Value pass(StringRef name, const Variable &variable, const Parameter &parameter, bool isSignless,
           const Workspace &workspace) {
  if (!variable.text.empty()) {
    ValueContext context{{}, true, workspace.sampleRate};
    Value value =
        parseAs(variable.text, name, parameter, isSignless, variable.file.get(), &context);
    workspace.sampleRate = context.sampleRate;
    return value;
  }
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

Variable copyOf(Variable variable, StringRef name) {
  if (auto *array = std::get_if<Array>(&variable.value))
    *array = copyAs(*array, array->element(), name);
  return variable;
}

Array elementsOf(StringRef name, const Workspace &workspace) {
  const Variable *variable = variableIn(name, workspace);
  if (!variable)
    rejectArguments("'{}' is not a variable; give the name of one", excerpt(name));
  const StringRef text = variable->text;
  if (text.contains('{') && !text.starts_with('"') && !variable->file)
    rejectArguments("the structs of '{}' have no type yet; pass it to a kernel first", name.str());
  Value value = variable->value;
  if (!text.empty() && !isNumber(text)) {
    Parameter parameter{{}, {widestKindOf(variable->file ? "" : text), 1, true, 0, {}}, "n"};
    value = pass(name, *variable, parameter, /*isSignless=*/false, workspace);
  }
  if (!std::holds_alternative<Array>(value))
    rejectArguments("'{}' is one number; give an array", name.str());
  return std::get<Array>(value);
}

void printVariable(std::string_view name, const Variable &variable) {
  std::string value = fmt::format("{:.200}", printable(variable.text));
  std::string type = "takes its type from its use";
  if (const auto *array = std::get_if<Array>(&variable.value)) {
    value = formatElements(*array);
    type = fmt::format("{} of {}", fmt::join(dimensionsOf(*array), " x "),
                       printable(nameOf(array->element())));
  } else if (variable.text.empty()) {
    value = formatNumber(variable.value, variable.kind);
    type = nameOf(variable.kind);
  }
  fmt::print("{} = {}  {}\n", styled(Style::Strong, printable(name)), value,
             styled(Style::Faint, "(" + type + ")"));
}

} // namespace lanewise::cli::repl
