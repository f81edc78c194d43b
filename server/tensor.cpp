#include "server/tensor.hpp"

#include "runtime/json.hpp"
#include "runtime/number.hpp"
#include "runtime/rejection.hpp"
#include "server/http.hpp"

#include <algorithm>

namespace lanewise::server {
namespace {

/// In the order of `numberKinds`.
constexpr std::array<std::string_view, numberKinds.size()> datatypes = {
    "BOOL",   "INT8",  "UINT8",  "INT16", "UINT16", "INT32",
    "UINT32", "INT64", "UINT64", "FP32",  "FP64"};

} // namespace

std::string_view datatypeOf(Kind kind) {
  const auto *found = std::ranges::find(numberKinds, kind);
  return found == numberKinds.end() ? "UINT8" : datatypes.at(found - numberKinds.begin());
}

std::string outputName(const Signature &signature, const Parameter &parameter) {
  const bool taken = parameter.name == "result" && signature.result.kind != Kind::Void;
  return taken ? "outputs.result" : parameter.name;
}

TensorHeader::TensorHeader(const JsonNode &node) : name(node.at("name").asText()) {
  const std::string &datatype = node.at("datatype").asText();
  const auto *found = std::ranges::find(datatypes, datatype);
  if (found == datatypes.end())
    rejectArguments("the datatype '{:.20}' of '{:.80}' is not supported; use one of: {}", datatype,
                    name, fmt::join(datatypes, ", "));
  kind = numberKinds.at(found - datatypes.begin());

  for (const JsonNode &length : node.at("shape").items())
    if (__builtin_mul_overflow(size, layout.shape.emplace_back(length.asCount()), &size) ||
        size >> 60)
      rejectArguments("the shape of '{:.80}' overflows; give its true lengths", name);

  const JsonNode *parameters = node.find("parameters");
  if (const JsonNode *address = parameters ? parameters->find("address") : nullptr)
    layout.address = address->asCount();
  if (const JsonNode *stated = parameters ? parameters->find("binary_data_size") : nullptr) {
    if (stated->asCount() != bytes() || node.find("data"))
      rejectArguments(
          "'{:.80}' has a binary_data_size of {}; make it the {} bytes of its shape and datatype, "
          "and give no 'data' beside it",
          name, stated->asCount(), bytes());
    return;
  }
  const JsonNode *elements = node.find("data");
  if (!elements || elements->type != JsonNode::Type::Numbers)
    rejectArguments("'{:.80}' has no elements; give a list as 'data', or a binary_data_size", name);
  data = &elements->numbers;
  if (data->size() != size)
    rejectArguments("'{:.80}' has {} elements, and its shape has {}; make them agree", name,
                    data->size(), size);
}

std::string describeTensor(std::string_view name, Kind kind, std::string_view shape) {
  return fmt::format(R"("name":{},"datatype":"{}","shape":[{}])", textToJson(name),
                     datatypeOf(kind), shape);
}

std::string binaryTensor(std::string_view name, const Array &array, std::string_view shape,
                         std::optional<std::uint64_t> address) {
  return fmt::format(R"({{{},"parameters":{{"binary_data_size":{}{}}}}})",
                     describeTensor(name, array.kind(), shape), array.bytes().size(),
                     address ? fmt::format(R"(,"address":{})", *address) : "");
}

Array scalarTensor(const Value &number, Kind kind) {
  Array array = Array::zeros(kind, 1);
  std::ignore = storeNumber(number, kind, /*signless=*/false, writableBytes(array));
  return array;
}

} // namespace lanewise::server
