#include "runtime/values/npy.hpp"
#include "runtime/values/number_text.hpp"
#include "runtime/values/value_syntax.hpp"
#include "support/number.hpp"
#include "tests/parsers/parsers.hpp"
#include "tests/parsers/small_arrays.hpp"

namespace lanewise::parsers {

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
  if (choice % 16 < numberKinds.size() || !parameter.type.indirection)
    parameter.type.kind = numberKinds.at(choice % 16 % numberKinds.size());
  const Value value = parseValue(input.substr(1), signature, "x", allocateSmall);
  require(!std::holds_alternative<std::monostate>(value), "a text that parses has a value");
}

void readNumberText(std::string_view input) {
  if (input.empty())
    return;
  const Kind kind = numberKinds.at(static_cast<unsigned char>(input.front()) % numberKinds.size());
  require(parseNumberText(input.substr(1), "x.txt", {"x", kind, false}, allocateSmall).size() <=
              input.size() / 2,
          "white space parts each number from the next");
}

void readNpy(std::string_view input) {
  if (hasNpyMagic(input))
    require(parseNpy(input, "x.npy", allocateSmall).size() <= input.size(),
            "an array has no more elements than its file has bytes");
}

} // namespace lanewise::parsers
