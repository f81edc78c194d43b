#include "runtime/source_file.hpp"

#include "jit/settings.hpp"
#include "runtime/files.hpp"

namespace lanewise {

std::string readSource(const std::filesystem::path &path) {
  return readFile(path, jit::maxSourceBytes);
}

Options namedAfter(const std::filesystem::path &path, const Options &options) {
  Options named;
  named.set("source-name", path == "-" ? "<stdin>" : path.string());
  for (const auto &[name, value] : options.settings())
    named.set(name, value);
  return named;
}

} // namespace lanewise
