#include "runtime/cache/cache.hpp"
#include "runtime/cache/folder.hpp"
#include "tests/parsers/parsers.hpp"
#include "tests/scratch_folder.hpp"

namespace lanewise::parsers {

void readCacheEntry(std::string_view input) {
  static const ScratchFolder scratch;
  const jit::CacheSettings settings{jit::CachePlace::Disk, scratch.path()};
  cache::Folder(settings.folder).write("key", input, settings.bytes);
  std::optional<Artifact> artifact;
  try {
    artifact = cache::Cache().find("key", settings);
  } catch (const Error &) {
    require(false, "a damaged entry is a miss");
  }
  if (artifact)
    use(*artifact);
}

} // namespace lanewise::parsers
