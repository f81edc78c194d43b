// Values as people type them.
#pragma once

#include "runtime/data/data_file.hpp"
#include "runtime/values/binding.hpp"

#include <string_view>

namespace lanewise {

/// What a value may draw on besides its text, and what it has to tell.
struct ValueContext {
  /// Those of the same call, for sizes such as `rand(n * n)`.
  Arguments numbers;
  bool readsFiles = true;
  /// That of the last sound file, or 0.
  unsigned sampleRate = 0;
};

/// Reads a number, `[1,2,3]`, `[[1,2],[3,4]]`, `"text"`, `zeros(N)`, `range(N)`, `rand(N)`,
/// `rand(N,LOW,HIGH)`, `@file`, `@table.csv:COLUMN` or `raw:@file` as a value for the parameter
/// `name`. A prefix such as `float32:` gives an array's type, or converts a .npy file to it;
/// `record:` converts to the parameter's struct.
Value parseValue(std::string_view text, const Signature &signature, std::string_view name,
                 const Allocator &allocate, ValueContext *context = nullptr);

/// The same for a file that has been read already.
Array parseFile(const DataFile &file, const Signature &signature, std::string_view name,
                const Allocator &allocate, ValueContext *context = nullptr);

/// The same for each name and text of a call. The numbers are read first.
Arguments parseValues(std::span<const std::pair<std::string, std::string>> texts,
                      const Signature &signature, const Allocator &allocate, ValueContext &context);

} // namespace lanewise
