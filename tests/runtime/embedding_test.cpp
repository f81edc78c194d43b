// Kernels that commonly break a JIT. Each file states its arguments and its result.
#include "runtime/data/value_syntax.hpp"
#include "runtime/engine/source_file.hpp"
#include "support/number.hpp"

#include <lanewise/lanewise.hpp>

#include <gtest/gtest.h>

#include <set>
#include <sstream>

namespace lanewise {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> kernelFiles() {
  return {fs::directory_iterator(LANEWISE_ROOT "/tests/runtime/embedding"), {}};
}

std::string headerLine(const std::string &source, const std::string &label) {
  const std::size_t start = source.find(label) + label.size();
  return source.substr(start, source.find('\n', start) - start);
}

using Embedding = testing::TestWithParam<fs::path>;

TEST_P(Embedding, GivesItsStatedResult) {
  const std::string source = readSource(GetParam());
  // The oldest CPU needs the most helpers.
  for (const char *cpu : {"native", "x86-64"}) {
    const Module module = Engine().compile(source, {{"cpu", cpu}});
    Arguments arguments;
    std::istringstream words(headerLine(source, "// run: "));
    for (std::string name, text; std::getline(words >> std::ws, name, '=') && words >> text;)
      arguments[name] = parseValue(text, module.signature(), name, Array::zeros);
    EXPECT_EQ(formatNumber(module.call({}, arguments).result, module.signature().result.kind),
              headerLine(source, "// result: "))
        << cpu;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Embedding, testing::ValuesIn(kernelFiles()),
                         [](const auto &info) { return info.param.stem().string(); });

} // namespace
} // namespace lanewise
