// The Open Inference Protocol's tensors, as the server and the client both read and write them.
#pragma once

#include "support/json_reader.hpp"

#include <lanewise/signature.hpp>

#include <optional>
#include <string>

namespace lanewise::server {

constexpr const char *headerLengthField = "Inference-Header-Content-Length";

/// Such as "FP32". An untyped pointer is listed as bytes.
std::string_view datatypeOf(Kind kind);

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

  std::string name;
  Kind kind = Kind::Void;
  Layout layout;
  std::uint64_t size = 1;
  /// Null if the elements follow the JSON, in binary.
  const JsonNumbers *data = nullptr;
};

/// The members that every tensor has.
Json describeTensor(std::string_view name, Kind kind, Json shape);

/// The JSON of a tensor whose elements are sent in binary.
Json binaryTensor(std::string_view name, const Array &array, const Layout &layout);

/// A number as an array of one element of `kind`, which it must fit.
Array scalarTensor(const Value &number, Kind kind);

} // namespace lanewise::server
