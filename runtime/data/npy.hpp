// NumPy's .npy format.
#pragma once

#include "runtime/values/binding.hpp"

#include <filesystem>
#include <string_view>

namespace lanewise {

bool hasNpyMagic(std::string_view bytes);

/// An array of any byte order, with its shape and in C's order. `name` is for errors.
Array parseNpy(std::string_view bytes, std::string_view name, const Allocator &allocate);

/// Writes an array with its shape.
void saveNpy(const std::filesystem::path &path, const Array &array);

} // namespace lanewise
