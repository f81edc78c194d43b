#include "runtime/engine/source_file.hpp"

#include "jit/settings.hpp"
#include "runtime/engine/overlay.hpp"
#include "support/files.hpp"

namespace lanewise {

std::string readSource(const std::filesystem::path &path) {
  return readFile(path, jit::maxSourceBytes);
}

Options namedAfter(const std::filesystem::path &path, const Options &options) {
  return overlay({{"source-name", path == "-" ? "<stdin>" : path.string()}}, options);
}

} // namespace lanewise
