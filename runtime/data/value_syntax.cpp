#include "runtime/data/value_syntax.hpp"

#include "runtime/data/conversion.hpp"
#include "runtime/data/json_file.hpp"
#include "runtime/data/npy.hpp"
#include "runtime/data/number_text.hpp"
#include "runtime/data/random_elements.hpp"
#include "runtime/data/size_syntax.hpp"
#include "runtime/data/sound.hpp"
#include "runtime/data/table.hpp"
#include "support/element.hpp"
#include "support/number_syntax.hpp"
#include "support/plain_text.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <cstring>
#include <optional>

namespace lanewise {
namespace {

using llvm::StringRef;

class ValueParser {
public:
  ValueParser(const Signature &signature, const Parameter &parameter, const Allocator &allocate,
              ValueContext *context)
      : parameter_(parameter), allocate_(allocate), context_(context ? *context : none_),
        element_(parameter.type.element()), inferred_(signature.inferred),
        syntax_{fmt::format("bad value for '{}'", parameter.name), inferred_} {}

  Value parse(StringRef text) {
    if (!parameter_.type.indirection)
      return syntax_.number(text, element_.kind);
    takeTypePrefix(text);
    if (!context_.readsFiles && (text.starts_with('@') || text.starts_with("raw:")))
      reject("a server reads no file; write its numbers as a list, such as [1,2,3]");
    if (const std::optional<DataFile> named = DataFile::namedBy(text))
      return file(*named);
    if (text.starts_with("raw:"))
      reject("'{}' names no file; write raw:@FILE, or with a type, float32:raw:@FILE",
             excerpt(text));
    text = text.trim();
    if (text.starts_with('"'))
      return string(text);
    if (text.starts_with('['))
      return list(text);
    if (text.starts_with('{') && element_.record)
      return elements(std::array{text});
    const auto [generator, arguments] = text.split('(');
    if (arguments.ends_with(')') && llvm::is_contained({"zeros", "range", "rand"}, generator))
      return generate(generator, arguments.drop_back());
    reject("'{}' is not an array; write [1,2,3], zeros(N), range(N), rand(N), @data.npy or "
           "\"text\", in single quotes for the shell",
           excerpt(text));
  }

  [[nodiscard]] Array file(const DataFile &file) const {
    const DataFormat format = file.formatFor(element_);
    if (format == DataFormat::Raw)
      return raw(file.bytes());
    if (format == DataFormat::Npy)
      return npy(file.bytes(), file.path());
    requireType();
    const Destination destination{parameter_.name, element_, syntax_.signless, file.path(),
                                  allocate_};
    if (format == DataFormat::Sound)
      return parseSound(file.bytes(), destination, context_.sampleRate);
    const std::string text = plainText(file.bytes());
    if (format == DataFormat::Json)
      return parseJsonFile(text, destination);
    return format == DataFormat::Text ? parseNumberText(text, destination)
                                      : parseTable(text, file.column(), destination);
  }

private:
  template <typename... Parts>
  [[noreturn]] void reject(fmt::format_string<Parts...> format, Parts &&...parts) const {
    rejectArguments("{}: {}", syntax_.context, fmt::format(format, std::forward<Parts>(parts)...));
  }

  void takeTypePrefix(StringRef &text) {
    const auto [word, rest] = text.split(':');
    const Kind kind = word.size() < text.size() ? kindNamed(word) : Kind::Other;
    if (kind == Kind::Record && !element_.record)
      reject("its elements are not structs; leave out 'record:'");
    if (kind != Kind::Record && sizeOf(kind) == 0)
      return;
    if (kind != Kind::Record)
      element_ = kind;
    text = rest;
    hasPrefix_ = true;
    syntax_.signless = false;
  }

  void requireType() const {
    if (element_.kind == Kind::Void)
      reject("the kernel does not say what its elements are; put a type before the value, as in "
             "{}=float32:[1,2,3]",
             parameter_.name);
  }

  [[nodiscard]] Array zeros(std::uint64_t size) const {
    requireType();
    return allocateWithinLimit(allocate_, parameter_.name, element_, size);
  }

  [[noreturn]] void rejectMisfit(const Conversion::Misfit &misfit) const {
    reject("element {}{} is {}, which does not fit {}; each must be {}", misfit.index,
           misfit.field.empty() ? "" : fmt::format("'s field '{}'", misfit.field), misfit.number,
           nameOf(misfit.kind), describeRange(misfit.kind, syntax_.signless));
  }

  [[nodiscard]] Array elements(std::span<const StringRef> items) const {
    Array array = zeros(items.size());
    for (std::size_t index = 0; index < items.size(); ++index)
      syntax_.read(items[index], element_, writableBytes(array) + index * element_.size());
    return array;
  }

  [[nodiscard]] Array list(StringRef text) const {
    if (!text.ends_with(']'))
      reject("the list does not end in ']'; close it, and quote it if it has spaces");
    const std::optional<NestedItems> nested = nestedItemsOf(text);
    if (!nested)
      reject("its rows differ in shape; make them alike, or give one list");
    const Array array = elements(nested->items);
    return nested->shape.size() > 1 ? array.withShape(nested->shape) : array;
  }

  [[nodiscard]] Array generate(StringRef generator, StringRef text) const {
    llvm::SmallVector<StringRef, 3> arguments;
    text.split(arguments, ',');
    const bool hasBounds = generator == "rand" && arguments.size() == 3;
    // A plain number may be past the range of a size, and is then an error of another kind.
    const StringRef length = arguments.front().trim();
    std::optional<Value> count = parseNumber(length, Kind::UInt64);
    if (const std::optional<std::int64_t> computed = evaluateSize(length, context_.numbers))
      count = *computed;
    std::uint64_t size = 0;
    if ((arguments.size() != 1 && !hasBounds) || !count ||
        !storeNumber(*count, Kind::UInt64, false, &size))
      reject("{0} takes a number of elements; write, for example, {0}(1000){1}, or {0}(2*n) if the "
             "call gives n",
             generator.str(), generator == "rand" ? " or rand(1000,-1,1)" : "");
    Array array = zeros(size);
    if (generator == "range")
      countUp(array);
    // The seed is the parameter's name, so that a command repeats exactly and its arrays differ.
    if (generator == "rand")
      fillAtRandom(array, parameter_.name,
                   hasBounds ? std::optional(std::pair(arguments[1], arguments[2])) : std::nullopt,
                   syntax_);
    return array;
  }

  /// Each number of an element gets its index, of which a struct's flag has the last bit.
  void countUp(const Array &array) const {
    std::byte *bytes = writableBytes(array);
    const std::size_t size = element_.size();
    forEachNumber(element_, array.size(), [&](Kind kind, std::size_t offset) {
      const std::size_t index = offset / size;
      if (!storeNumber(kind == Kind::Bool && element_.record ? index % 2 : index, kind,
                       syntax_.signless, bytes + offset))
        rejectMisfit({index, element_.record ? pathTo(element_, offset % size).substr(1) : "",
                      fmt::to_string(index), kind});
    });
  }

  /// Reinterprets bytes as elements.
  [[nodiscard]] Array raw(StringRef bytes) const {
    const Element element = element_.kind == Kind::Void ? Kind::UInt8 : element_;
    if (bytes.size() % element.size() != 0)
      reject("{} bytes are not a whole number of {} elements, of {} bytes each; check that the "
             "file holds that "
             "type and no header, or save it as a .npy file",
             bytes.size(), nameOf(element), element.size());
    Array array = allocate_(element, bytes.size() / element.size());
    std::memcpy(writableBytes(array), bytes.data(), bytes.size());
    return array;
  }

  [[nodiscard]] Array string(StringRef text) const {
    if (element_.size() > 1 || element_.record || element_.kind == Kind::Bool)
      reject("text is bytes, and the elements are {}; write a list such as [1,2,3]",
             nameOf(element_));
    std::string bytes = syntax_.bytes(text);
    if (needsTerminator(parameter_))
      bytes += '\0';
    return raw(bytes);
  }

  [[nodiscard]] Array npy(std::string_view bytes, const std::string &path) const {
    Array array = parseNpy(bytes, path, allocate_);
    Type type;
    type.kind = element_.kind;
    type.record = element_.record;
    if (takesElements(type, array.element(), inferred_ && !hasPrefix_))
      return array;
    const Conversion conversion(array.element(), element_);
    if (!conversion.obstacle().empty())
      reject("'{}' does not fit the kernel, since {}; save it as {}{}", path, conversion.obstacle(),
             nameOf(element_),
             element_.record ? ", with the fields " + listFields(*element_.record) : "");
    if (const auto &change = conversion.change(); change && !hasPrefix_)
      reject("'{0}' holds {1}{2}, and the kernel takes {3}; save it as {3}, or convert it with "
             "{4}={5}:@{0}",
             path, nameOf(change->from),
             change->field.empty() ? "" : fmt::format(" in the field '{}'", change->field),
             nameOf(change->to), parameter_.name, nameOf(element_.kind));
    const Array converted = zeros(array.size());
    if (const auto misfit = conversion.apply(array, converted))
      rejectMisfit(*misfit);
    return converted.withShape(array.shape());
  }

  const Parameter &parameter_;
  const Allocator &allocate_;
  ValueContext none_;
  ValueContext &context_;
  Element element_;
  bool inferred_;
  ElementSyntax syntax_;
  bool hasPrefix_ = false;
};

} // namespace

Value parseValue(std::string_view text, const Signature &signature, std::string_view name,
                 const Allocator &allocate, ValueContext *context) {
  checkCallableByName(signature);
  return ValueParser(signature, findParameter(signature, name), allocate, context).parse(text);
}

Array parseFile(const DataFile &file, const Signature &signature, std::string_view name,
                const Allocator &allocate, ValueContext *context) {
  return ValueParser(signature, findParameter(signature, name), allocate, context).file(file);
}

Arguments parseValues(std::span<const std::pair<std::string, std::string>> texts,
                      const Signature &signature, const Allocator &allocate,
                      ValueContext &context) {
  checkCallableByName(signature);
  Arguments arguments;
  for (const bool takesArrays : {false, true}) {
    context.numbers = arguments;
    for (const auto &[name, text] : texts)
      if (takesArrays == (findParameter(signature, name).type.indirection != 0) &&
          !arguments.emplace(name, parseValue(text, signature, name, allocate, &context)).second)
        rejectArguments("'{}' is given twice; give it once, and if it is a list, quote it", name);
  }
  return arguments;
}

} // namespace lanewise
