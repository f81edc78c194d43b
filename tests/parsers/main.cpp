//     lanewise_parsers --parser=NAME [LIBFUZZER_FLAGS] [FILES_OR_FOLDERS]
#include "tests/parsers/parsers.hpp"

#include <lanewise/error.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

namespace lanewise::parsers {
namespace {

using Parser = void (*)(std::string_view);

Parser &chosen() {
  static Parser parser = nullptr;
  return parser;
}

} // namespace

void require(bool holds, const char *promise) {
  if (holds)
    return;
  fmt::print(stderr, "It is not true that {}.\n", promise);
  std::abort();
}

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int *count, char ***words) {
  const std::map<std::string, Parser> parsers = {
      {"--parser=values", readValue},     {"--parser=npy", readNpy},
      {"--parser=repl", readReplLines},   {"--parser=tensors", readTensors},
      {"--parser=cache", readCacheEntry}, {"--parser=messages", readWorkerMessage},
      {"--parser=tables", readTable},     {"--parser=text", readNumberText}};
  const auto found = parsers.find(*count > 1 ? (*words)[1] : "");
  require(found != parsers.end(),
          "the first word is --parser= and a folder of tests/parsers/corpus");
  chosen() = found->second;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *bytes, std::size_t size) {
  try {
    chosen()({reinterpret_cast<const char *>(bytes), size});
  } catch (const Error &error) {
    require(error.code() != ErrorCode::InternalError || chosen() == readWorkerMessage,
            "bad input is not an internal error");
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)

} // namespace lanewise::parsers
