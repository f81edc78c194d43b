#pragma once

#include <lanewise/options.hpp>

#include <filesystem>
#include <string>

namespace lanewise {

/// Reads a file within the limit on sources. "-" is standard input.
std::string readSource(const std::filesystem::path &path);

/// `options`, with the source named after its file unless they name it.
Options namedAfter(const std::filesystem::path &path, const Options &options);

} // namespace lanewise
