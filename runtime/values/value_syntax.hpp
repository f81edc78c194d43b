// Values as people type them.
#pragma once

#include "runtime/values/binding.hpp"
#include "runtime/values/data_file.hpp"

#include <string_view>

namespace lanewise {

/// Reads a number, `[1,2,3]`, `"text"`, `zeros(N)`, `range(N)`, `rand(N)`, `rand(N,LOW,HIGH)`,
/// `@file` or `raw:@file` as a value for the parameter `name`. A prefix such as `float32:` gives an
/// array's type, or converts a .npy file to it; `record:` converts to the parameter's struct.
Value parseValue(std::string_view text, const Signature &signature, std::string_view name,
                 const Allocator &allocate);

/// The same for a file that has been read already.
Array parseFile(const DataFile &file, const Signature &signature, std::string_view name,
                const Allocator &allocate);

} // namespace lanewise
