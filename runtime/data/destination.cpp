#include "runtime/data/destination.hpp"

#include "runtime/values/element_syntax.hpp"
#include "support/number_syntax.hpp"
#include "support/rejection.hpp"

namespace lanewise {

std::string Destination::title() const {
  return path == "-" ? "standard input" : fmt::format("'{}'", path);
}

void Destination::reject(std::size_t line, llvm::StringRef value, std::string_view problem) const {
  rejectArguments("bad value for '{}': on line {} of {}, '{}' {}", name, line, title(),
                  excerpt(value), problem);
}

bool Destination::store(std::size_t line, llvm::StringRef word, Kind kind, std::byte *place) const {
  const std::optional<Value> number = parseNumber(word, kind);
  if (number && storeNumber(*number, kind, signless, place))
    return true;
  if (number || isDecimal(word))
    reject(line, word,
           fmt::format("does not fit {}; give {}", nameOf(kind), describeRange(kind, signless)));
  if (parseNumber(word, Kind::Complex128))
    reject(line, word, fmt::format("is not a real number; give {}", describeRange(kind, signless)));
  return false;
}

llvm::StringRef takeLine(llvm::StringRef &text) {
  llvm::StringRef line = text.take_until([](char each) { return each == '\n' || each == '\r'; });
  text = text.drop_front(line.size());
  text.consume_front("\r");
  text.consume_front("\n");
  line.consume_front("\xef\xbb\xbf");
  return line;
}

} // namespace lanewise
