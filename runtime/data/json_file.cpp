#include "runtime/data/json_file.hpp"

#include "support/dimensions.hpp"
#include "support/element.hpp"
#include "support/json_elements.hpp"
#include "support/json_reader.hpp"
#include "support/rejection.hpp"

namespace lanewise {
namespace {

void appendRows(std::string &text, const Element &element, const std::byte *bytes,
                std::span<const std::size_t> shape) {
  if (shape.size() == 1) {
    text += writeJson(jsonOf(Array(element, bytes, shape.front())));
    return;
  }
  text += '[';
  for (std::size_t row = 0; row < shape.front(); ++row) {
    text += row ? ",\n" : "";
    appendRows(text, element, bytes + row * productOf(shape.subspan(1)) * element.size(),
               shape.subspan(1));
  }
  text += ']';
}

} // namespace

Array parseJsonFile(std::string_view text, const Destination &destination) try {
  if (!llvm::StringRef(text).ltrim().starts_with('['))
    throw BadJson("it is not a list; save only the list, as in [1, 2, 3] or [[1, 2], [3, 4]]");
  const Json json = readJson(text, {.maxDepth = 64, .listName = destination.name});
  const JsonNumbers &numbers = *JsonField(json).numbers();
  const std::vector<std::size_t> shape = shapeAs(numbers, destination.element, destination.name);
  const Array array = destination.allocate(productOf(shape));
  storeElements(numbers, array, destination.signless, destination.name);
  return shape.size() > 1 ? array.withShape(shape) : array;
} catch (const BadJson &problem) {
  rejectArguments("bad value for '{}' in {}: {}", destination.name, destination.title(),
                  problem.what());
}

std::string formatJsonFile(const Array &array) {
  std::string text;
  appendRows(text, array.element(), array.bytes().data(), dimensionsOf(array));
  return text += '\n';
}

} // namespace lanewise
