#include "server/http/tensor.hpp"

#include "support/number.hpp"
#include "support/rejection.hpp"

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

std::optional<JsonField> parameterOf(JsonField node, std::string_view name) {
  const auto parameters = node.find("parameters");
  return parameters ? parameters->find(name) : std::nullopt;
}

TensorHeader::TensorHeader(JsonField node) : name(node.at("name").asText()) {
  const std::string &datatype = node.at("datatype").asText();
  const auto *found = std::ranges::find(datatypes, datatype);
  if (found == datatypes.end())
    rejectArguments("the datatype '{:.20}' of '{:.80}' is not supported; use one of: {}", datatype,
                    name, fmt::join(datatypes, ", "));
  kind = numberKinds.at(found - datatypes.begin());

  for (const JsonField &length : node.at("shape").items())
    if (__builtin_mul_overflow(size, layout.shape.emplace_back(length.asCount()), &size) ||
        size >> 60)
      rejectArguments("the shape of '{:.80}' overflows; give its true lengths", name);

  if (const auto address = parameterOf(node, "address"))
    layout.address = address->asCount();
  if (const auto stated = parameterOf(node, "binary_data_size")) {
    if (stated->asCount() != bytes() || node.find("data"))
      rejectArguments(
          "'{:.80}' has a binary_data_size of {}; make it the {} bytes of its shape and datatype, "
          "and give no 'data' beside it",
          name, stated->asCount(), bytes());
    return;
  }
  const auto elements = node.find("data");
  data = elements ? elements->numbers() : nullptr;
  if (!data)
    rejectArguments("'{:.80}' has no elements; give a list as 'data', or a binary_data_size", name);
  if (data->count() != size)
    rejectArguments("'{:.80}' has {} elements, and its shape has {}; make them agree", name,
                    data->count(), size);
}

Json describeTensor(std::string_view name, Kind kind, Json shape) {
  return {{"name", name}, {"datatype", datatypeOf(kind)}, {"shape", std::move(shape)}};
}

Json binaryTensor(std::string_view name, const Array &array, const Layout &layout) {
  Json tensor = describeTensor(name, array.kind(), layout.shape);
  tensor["parameters"]["binary_data_size"] = array.bytes().size();
  if (layout.address)
    tensor["parameters"]["address"] = *layout.address;
  return tensor;
}

Array scalarTensor(const Value &number, Kind kind) {
  Array array = Array::zeros(kind, 1);
  std::ignore = storeNumber(number, kind, /*signless=*/false, writableBytes(array));
  return array;
}

} // namespace lanewise::server
