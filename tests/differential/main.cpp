// One test for each kernel file, which compares Lanewise's vector code with its scalar code.
//
//     lanewise_differential [--gtest_filter=FOLDER.NAME] [FILE_OR_FOLDER...] [OPTION=VALUE...]
//     [n=N] [samples=N]
//
// Options replace the usual configurations with that one, and `n` the usual sizes. `samples` keeps
// only some of the usual configurations.

#include "tests/differential/comparison.hpp"
#include "tests/differential/expectations.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

namespace lanewise::differential {
namespace {

struct Request {
  std::vector<std::filesystem::path> paths;
  Configuration configuration;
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
  if (!request.configuration.empty())
    request.configuration.emplace("cpu", "native");
  if (request.paths.empty())
    request.paths = {LANEWISE_ROOT "/bench/kernels", LANEWISE_ROOT "/tests/kernels"};
  return request;
}

class KernelTest : public testing::Test {
public:
  KernelTest(std::filesystem::path path, Request request)
      : path_(std::move(path)), request_(std::move(request)) {}

private:
  void TestBody() override {
    const rig::KernelFile file = rig::readKernelFile(path_);
    const std::string failures = runIsolated([&](Journal &journal) {
      const Engine engine;
      std::vector<Configuration> configurations{request_.configuration};
      if (request_.configuration.empty()) {
        checkExpectations(engine, file, journal);
        configurations = std::getenv("LANEWISE_EXHAUSTIVE")
                             ? allConfigurations()
                             : sampledConfigurations(file.name, request_.samples);
      }
      compareWithScalar(engine, file, configurations, request_.size, journal);
    });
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
  for (const std::filesystem::path &path : lanewise::rig::findKernelFiles(request.paths))
    testing::RegisterTest(lanewise::rig::folderOf(path).c_str(), path.stem().c_str(), nullptr,
                          nullptr, path.c_str(), 1, [=] { return new KernelTest(path, request); });
  return RUN_ALL_TESTS();
} catch (const std::exception &error) {
  std::cerr << "lanewise_differential: " << error.what() << '\n';
  return 2;
}
