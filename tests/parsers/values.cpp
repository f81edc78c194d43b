#include "runtime/data/conversion.hpp"
#include "runtime/data/npy.hpp"
#include "runtime/data/number_text.hpp"
#include "runtime/data/table.hpp"
#include "runtime/data/value_syntax.hpp"
#include "support/json.hpp"
#include "support/number.hpp"
#include "tests/parsers/parsers.hpp"
#include "tests/parsers/small_arrays.hpp"

namespace lanewise::parsers {

namespace {

/// struct { _Bool on; __int128 id; struct { _Float16 h; float _Complex z; } at[2][1]; }
Element someRecord() {
  const auto inner = std::make_shared<const Record>(
      Record{"inner", 12, {{"h", 0, Kind::Float16, {}}, {"z", 4, Kind::Complex64, {}}}});
  return std::make_shared<const Record>(
      Record{"outer",
             64,
             {{"on", 0, Kind::Bool, {}}, {"id", 16, Kind::Int128, {}}, {"at", 32, inner, {2, 1}}}});
}

/// Each kind of number, then a struct, and then no type.
Element elementFor(unsigned choice) {
  if (choice < numberKinds.size())
    return numberKinds.at(choice);
  return choice < 24 ? someRecord() : Kind::Void;
}

} // namespace

void readValue(std::string_view input) {
  // It would name a file.
  if (input.empty() || input.find('@', 1) != std::string_view::npos)
    return;
  const unsigned choice = static_cast<unsigned char>(input.front());
  Signature signature;
  signature.inferred = choice & 128;
  Parameter &parameter = signature.parameters.emplace_back();
  parameter.name = "x";
  parameter.type.indirection = choice & 32 ? 1 : 0;
  parameter.type.readOnly = choice & 64;
  const Element element =
      elementFor(choice % (parameter.type.indirection ? 32 : numberKinds.size()));
  parameter.type.kind = element.kind;
  parameter.type.record = element.record;
  const Value value = parseValue(input.substr(1), signature, "x", allocateSmall);
  require(!std::holds_alternative<std::monostate>(value), "a text that parses has a value");
}

void readNumberText(std::string_view input) {
  if (input.empty())
    return;
  const Element element = elementFor(static_cast<unsigned char>(input.front()) % 24);
  require(parseNumberText(input.substr(1), {"x", element, false, "x.txt", allocateSmall}).size() <=
              input.size() / 2,
          "white space parts each number from the next");
}

void readTable(std::string_view input) {
  if (input.size() < 2)
    return;
  const std::array<std::optional<std::string>, 3> columns{std::nullopt, "2", "price"};
  const Element element = elementFor(static_cast<unsigned char>(input[0]) % 24);
  require(parseTable(input.substr(2), columns.at(static_cast<unsigned char>(input[1]) % 3),
                     {"x", element, false, "x.csv", allocateSmall})
                  .size() <= input.size() / 2,
          "a separator parts each cell from the next");
}

void readNpy(std::string_view input) {
  if (!hasNpyMagic(input))
    return;
  const Array array = parseNpy(input, "x.npy", allocateSmall);
  require(array.size() <= input.size(), "an array has no more elements than its file has bytes");
  std::ignore = writeJson(jsonOf(array));
  if (const Conversion conversion(array.element(), someRecord()); conversion.obstacle().empty())
    std::ignore = conversion.apply(array, allocateSmall(someRecord(), array.size()));
}

} // namespace lanewise::parsers
