#include "server/http/tensor.hpp"

#include "support/element.hpp"
#include "support/rejection.hpp"

#include <algorithm>

namespace lanewise::server {
namespace {

/// Those of the first of `numberKinds`.
constexpr auto datatypes =
    std::to_array<std::string_view>({"BOOL", "INT8", "UINT8", "INT16", "UINT16", "INT32", "UINT32",
                                     "INT64", "UINT64", "FP32", "FP64", "FP16", "BF16"});

std::string_view datatypeOf(Kind kind) {
  const auto *found = std::ranges::find(numberKinds, kind);
  return found == numberKinds.end() ? "UINT8" : datatypes.at(found - numberKinds.begin());
}

} // namespace

Kind carrierOf(const Element &element) {
  if (element.record)
    return Kind::UInt8;
  return isWide(element.kind) ? Kind::UInt64 : partOf(element.kind);
}

std::vector<std::size_t> shapeWithin(std::vector<std::size_t> shape, const Element &element,
                                     std::string_view name) {
  if (!isCarried(element))
    return shape;
  const std::size_t row = carriedShape<std::size_t>(element, {}).back();
  if (shape.empty() || shape.back() != row)
    rejectArguments("'{:.80}' holds {}, each of which is a row of {} {}; end its shape in {}", name,
                    nameOf(element), row, datatypeOf(carrierOf(element)), row);
  shape.pop_back();
  return shape;
}

Element recordsFor(const Type &type, std::span<const std::size_t> shape, std::string_view name) {
  if (type.record)
    return type.record;
  if (shape.empty() || shape.back() == 0 || shape.back() > maxRecordBytes)
    rejectArguments("'{:.80}' holds structs; end its shape in the bytes of one, up to {}", name,
                    maxRecordBytes);
  return opaqueRecord(shape.back());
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

  if (const auto type = parameterOf(node, "type")) {
    stated = kindNamed(type->asText());
    if (kind != (stated == Kind::Record ? Kind::UInt8 : carrierOf(stated)))
      rejectArguments(
          "the type '{:.20}' of '{:.80}' does not travel as {}; correct it, or leave it out",
          type->asText(), name, datatype);
  }
  if (const auto address = parameterOf(node, "address"))
    layout.address = address->asCount();
  if (const auto claimed = parameterOf(node, "binary_data_size")) {
    if (claimed->asCount() != bytes() || node.find("data"))
      rejectArguments(
          "'{:.80}' has a binary_data_size of {}; make it the {} bytes of its shape and datatype, "
          "and give no 'data' beside it",
          name, claimed->asCount(), bytes());
    return;
  }
  const auto elements = node.find("data");
  data = elements ? elements->numbers() : nullptr;
  if (!data)
    rejectArguments("'{:.80}' has no elements; give a list as 'data', or a binary_data_size", name);
  if (productOf(data->shape) != size)
    rejectArguments("'{:.80}' has {} elements, and its shape has {}; make them agree", name,
                    productOf(data->shape), size);
}

Element TensorHeader::elementFor(const Type &type) const {
  if (stated != Kind::Void)
    return stated == Kind::Record ? recordsFor(type, layout.shape, name) : stated;
  // A number may come in any datatype, as long as its value fits.
  const bool isPlainNumber = !type.indirection && size == 1;
  return kind == carrierOf(type.element()) && !isPlainNumber ? type.element() : kind;
}

Json describeTensor(std::string_view name, const Element &element, Json shape) {
  return {
      {"name", name}, {"datatype", datatypeOf(carrierOf(element))}, {"shape", std::move(shape)}};
}

Json binaryTensor(std::string_view name, const Array &array, const Layout &layout) {
  Json tensor = describeTensor(name, array.element(), layout.shape);
  tensor["parameters"]["binary_data_size"] = array.bytes().size();
  if (layout.address)
    tensor["parameters"]["address"] = *layout.address;
  return tensor;
}

} // namespace lanewise::server
