// Reading and writing whole files, with errors that name the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace lanewise {

/// Reads a file, a pipe or a device, and refuses more than `limit` bytes. "-" is standard input,
/// which can be read once.
std::string readFile(const std::filesystem::path &path, std::size_t limit);

/// Replaces the file only once all of `parts` are written. "-" is standard output.
void writeFile(const std::filesystem::path &path, std::initializer_list<std::string_view> parts);

} // namespace lanewise
