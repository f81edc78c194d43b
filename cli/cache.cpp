#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "runtime/cache/folder.hpp"
#include "runtime/engine/option_table.hpp"
#include "support/json.hpp"
#include "support/quantity.hpp"

namespace lanewise::cli {

int manageCache(const Request &request) {
  jit::Settings settings;
  applyOptions(request.options, settings);
  const cache::Folder folder(settings.cache.folder);
  const auto [entries, bytes] = folder.usage();
  const std::string path = folder.path().string();
  if (request.clearsCache)
    folder.clear();
  if (request.json)
    fmt::print("{}\n", writeJson({{"folder", path},
                                  {"entries", entries},
                                  {"bytes", bytes},
                                  {"limit", settings.cache.bytes}}));
  else if (request.clearsCache)
    fmt::print("Removed {} from {}.\n", countOf(entries, "module"), printable(path));
  else
    fmt::print("folder   {}\nentries  {}\nbytes    {}\nlimit    {}\n", printable(path), entries,
               bytes, formatBytes(settings.cache.bytes));
  return exitSuccess;
}

} // namespace lanewise::cli
