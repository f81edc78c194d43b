// One test for each kernel file, which compares Lanewise's vector code with code that no optimizer
// has touched.
//
//     lanewise_differential [--gtest_filter=FOLDER.NAME] [FILE_OR_FOLDER...] [OPTION=VALUE...]
//     [n=N] [samples=N]
//
// Options replace the usual configurations with that one, and `n` the usual sizes. By itself,
// `target=aarch64` or `emulator=bochs` replaces them with those for that guest, and `route=all`
// with those for the plugin and for emitted IR.
//
// `samples` is for random kernels. Each file gets that many random configurations, and a line of
// output with the techniques in them. The files share one child process, which spares each the
// start-up of LLVM, and the first failure ends the run.

#include "tests/differential/comparison.hpp"
#include "tests/differential/expectations.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

namespace lanewise::differential {
namespace {

struct Request {
  std::vector<std::filesystem::path> paths;
  Configuration configuration;
  bool isNeon = false;
  bool isBochs = false;
  std::optional<std::size_t> size;
  std::optional<std::size_t> samples;
};

Request parseRequest(std::span<char *> words) {
  Request request;
  for (const std::string word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || std::filesystem::exists(word))
      request.paths.emplace_back(word);
    else if (word.starts_with("n="))
      request.size = std::stoul(word.substr(equals + 1));
    else if (word.starts_with("samples="))
      request.samples = std::stoul(word.substr(equals + 1));
    else
      request.configuration[word.substr(0, equals)] = word.substr(equals + 1);
  }
  request.isNeon = isForAArch64(request.configuration);
  request.isBochs = isForBochs(request.configuration);
  if ((request.isNeon || request.isBochs) && request.configuration.size() == 1)
    request.configuration.clear();
  if (!request.configuration.empty())
    request.configuration.emplace("cpu", "native");
  if (request.paths.empty())
    request.paths = {LANEWISE_ROOT "/bench/kernels", LANEWISE_ROOT "/tests/kernels"};
  return request;
}

std::vector<Configuration> configurationsFor(std::string_view kernel, const Request &request) {
  if (request.configuration.contains("route") && request.configuration.at("route") == "all")
    return routeConfigurations();
  if (!request.configuration.empty())
    return {request.configuration};
  if (request.isBochs)
    return sampledBochsConfigurations(kernel);
  if (request.samples)
    return (request.isNeon ? randomNeonConfigurations : randomConfigurations)(kernel,
                                                                              *request.samples);
  if (request.isNeon)
    return sampledNeonConfigurations(kernel);
  return std::getenv("LANEWISE_EXHAUSTIVE") ? allConfigurations() : sampledConfigurations(kernel);
}

std::set<std::string> check(const Engine &engine, const std::filesystem::path &path,
                            const Request &request, Journal &journal) {
  const rig::KernelFile file = rig::readKernelFile(path);
  if (request.configuration.empty() && !request.samples && !request.isNeon && !request.isBochs)
    checkExpectations(engine, file, journal);
  return compareWithScalar(engine, file, configurationsFor(file.name, request), request.size,
                           journal);
}

int checkSamples(const Request &request) {
  const std::string failures = runIsolated([&](Journal &journal) {
    const Engine engine;
    // The lines keep the order of the paths.
    for (const std::filesystem::path &path : request.paths)
      for (const std::filesystem::path &file : rig::findKernelFiles({&path, 1})) {
        const std::set<std::string> techniques = check(engine, file, request, journal);
        if (!journal.failures().empty())
          return;
        std::cout << fmt::format("{}\n", fmt::join(techniques, ",")) << std::flush;
      }
  });
  std::cerr << failures;
  return failures.empty() ? 0 : 1;
}

class KernelTest : public testing::Test {
public:
  KernelTest(std::filesystem::path path, Request request)
      : path_(std::move(path)), request_(std::move(request)) {}

private:
  void TestBody() override {
    const std::string failures =
        runIsolated([&](Journal &journal) { check(Engine(), path_, request_, journal); });
    if (!failures.empty())
      ADD_FAILURE_AT(path_.c_str(), 1) << failures;
  }

  std::filesystem::path path_;
  Request request_;
};

} // namespace
} // namespace lanewise::differential

int main(int argc, char **argv) try {
  using namespace lanewise::differential;
  testing::InitGoogleTest(&argc, argv);
  const Request request = parseRequest(std::span(argv, argc).subspan(1));
  if (request.samples)
    return checkSamples(request);
  for (const std::filesystem::path &path : lanewise::rig::findKernelFiles(request.paths))
    testing::RegisterTest(lanewise::rig::folderOf(path).c_str(), path.stem().c_str(), nullptr,
                          nullptr, path.c_str(), 1, [=] { return new KernelTest(path, request); });
  return RUN_ALL_TESTS();
} catch (const std::exception &error) {
  std::cerr << "lanewise_differential: " << error.what() << '\n';
  return 2;
}
