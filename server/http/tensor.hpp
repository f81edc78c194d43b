// The Open Inference Protocol's tensors, as the server and the client both read and write them.
#pragma once

#include "support/json_reader.hpp"

#include <lanewise/signature.hpp>

#include <optional>
#include <string>

namespace lanewise::server {

constexpr const char *headerLengthField = "Inference-Header-Content-Length";

/// The kind in which an element travels. One that the protocol lacks is a row of them: a complex
/// number of its parts, a 128-bit integer of its low and high words, and a struct of its bytes.
Kind carrierOf(const Element &element);
inline bool isCarried(const Element &element) { return carrierOf(element) != element.kind; }

/// The shape of the tensor for an array of this shape.
template <typename Length>
std::vector<Length> carriedShape(const Element &element, std::vector<Length> shape) {
  if (isCarried(element))
    shape.push_back(element.size() / sizeOf(carrierOf(element)));
  return shape;
}

/// The reverse. Throws, with the array's `name`, if the tensor's rows are not such elements.
std::vector<std::size_t> shapeWithin(std::vector<std::size_t> shape, const Element &element,
                                     std::string_view name);

/// The structs that the rows of a tensor of bytes are said to be, for a parameter of this type.
Element recordsFor(const Type &type, std::span<const std::size_t> shape, std::string_view name);

/// What an output array is called. The name "result" is the return value's, if there is one.
std::string outputName(const Signature &signature, const Parameter &parameter);

/// How an array's elements lie.
struct Layout {
  std::vector<std::size_t> shape;
  /// In bytes, in a memory that is the request's own. Arrays that overlap there do so for the
  /// kernel, and an empty one at 0 is a null pointer.
  std::optional<std::uint64_t> address;
};

/// One of a tensor's, a request's or an answer's "parameters".
std::optional<JsonField> parameterOf(JsonField node, std::string_view name);

/// One item of "inputs" or "outputs".
struct TensorHeader {
  explicit TensorHeader(JsonField node);

  [[nodiscard]] std::uint64_t bytes() const { return size * sizeOf(kind); }

  /// What the tensor holds for a parameter of this type: its own kind, or what its rows carry.
  [[nodiscard]] Element elementFor(const Type &type) const;

  std::string name;
  Kind kind = Kind::Void;
  /// What its parameter "type" says that it holds, or else `Void`.
  Kind stated = Kind::Void;
  Layout layout;
  std::uint64_t size = 1;
  /// Null if the elements follow the JSON, in binary.
  const JsonNumbers *data = nullptr;
};

/// The members that every tensor has. An untyped pointer is listed as bytes.
Json describeTensor(std::string_view name, const Element &element, Json shape);

/// The JSON of a tensor whose elements are sent in binary. The layout is the tensor's.
Json binaryTensor(std::string_view name, const Array &array, const Layout &layout);

} // namespace lanewise::server
