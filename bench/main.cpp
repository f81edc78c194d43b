// Races kernels through the JIT beside Clang, GCC, scalar code and intrinsics.

#include "bench/chart.hpp"
#include "bench/peers.hpp"
#include "bench/race.hpp"
#include "bench/table.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <fstream>
#include <iostream>

namespace lanewise::bench {
namespace {

namespace fs = std::filesystem;

struct Request {
  std::vector<fs::path> paths;
  std::string gcc = "gcc";
  std::string cpu = "native";
  std::vector<std::size_t> sizes;
  std::string chart;
};

std::vector<fs::path> kernelFiles(std::vector<fs::path> paths) {
  const fs::path kernels = LANEWISE_ROOT "/bench/kernels";
  if (paths.empty())
    paths.push_back(kernels);
  for (fs::path &path : paths)
    if (!fs::exists(path) && fs::exists(kernels / path))
      path = kernels / path;
  return rig::findKernelFiles(paths);
}

std::vector<Result> raceKernel(const fs::path &path, const Request &request, const Engine &engine,
                               Peers &peers) {
  const rig::KernelFile file = rig::readKernelFile(path);
  const Module module = engine.compileFile(path, {{"fp", file.fp}});
  const Signature &signature = module.signature(file.name);
  std::vector<std::optional<std::size_t>> sizes(request.sizes.begin(), request.sizes.end());
  if (sizes.empty())
    sizes.emplace_back();
  else if (rig::makeInputs(file, signature).n == 0)
    return {};

  std::map<Contender, void *> kernels = peers.build(file);
  kernels[Contender::Lanewise] = module.symbol(file.name);
  const rig::Caller call(engine, signature);
  std::vector<Result> results;
  for (const std::optional<std::size_t> n : sizes) {
    const rig::Inputs inputs = rig::makeInputs(file, signature, n);
    rig::Frame frame(inputs, signature.result.kind, rig::Placement::AtEnd);
    const std::string group = rig::folderOf(path) + (n ? fmt::format("[n={}]", *n) : "");
    // The scalar code has glibc's math and fuses products, so portable code differs from it too.
    results.push_back({group, file.name, race(kernels, call, frame, file.fp != "strict")});
  }
  return results;
}

void writeChart(const std::string &path, const std::string &svg) {
  if (!(std::ofstream(path) << svg << std::flush))
    throw std::runtime_error(fmt::format("cannot write {}; give --chart another path", path));
  fmt::print("Drew {}\n", path);
}

bool run(const Request &request) {
  const std::vector<fs::path> files = kernelFiles(request.paths);
  const Engine engine({{"cpu", request.cpu}});
  Peers peers(request.gcc, request.cpu);
  const Provenance provenance{engine.compile("void probe(void) {}").report().cpu,
                              peers.clangVersion(), peers.gccVersion()};
  fmt::print("Clang {} and GCC {}, with code for {}\n\n", provenance.clangVersion,
             provenance.gccVersion, provenance.cpu);
  printHeading();
  std::vector<Result> results;
  bool allRight = true;
  for (const fs::path &path : files) {
    try {
      for (const Result &result : raceKernel(path, request, engine, peers))
        printRow(results.emplace_back(result));
    } catch (const std::runtime_error &error) {
      fmt::print(stderr, "{}: {}\n", path.string(), error.what());
      allRight = false;
    }
  }
  if (results.empty())
    throw std::runtime_error("no kernel was timed; note that --n skips kernels without an n");
  printSummary(results);
  if (allRight && !request.chart.empty())
    writeChart(request.chart, drawChart(results, provenance));
  return allRight;
}

} // namespace
} // namespace lanewise::bench

int main(int argc, char **argv) try {
  lanewise::bench::Request request;
  CLI::App app("Races kernels through the JIT beside Clang, GCC, scalar code and intrinsics.",
               "./dev bench");
  app.add_option("paths", request.paths,
                 "Kernel files or folders, also by their names in bench/kernels; by default, all");
  app.add_option("--gcc", request.gcc, "The GCC to race")->capture_default_str();
  app.add_option("--cpu", request.cpu, "The CPU to compile for")->capture_default_str();
  app.add_option("--n", request.sizes, "Sizes, such as 1,8,64, in place of each kernel's own")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0, 1 << 24));
  app.add_option("--chart", request.chart,
                 "Where to draw the chart; a run of all kernels as they are draws docs/speed.svg");
  app.allow_extras()->footer(
      "Google Benchmark's flags work too, such as --benchmark_repetitions=25.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!lanewise::bench::setUpTiming(app.remaining()))
    return 2;
  if (request.chart.empty() && request.paths.empty() && request.sizes.empty() &&
      request.cpu == "native")
    request.chart = LANEWISE_ROOT "/docs/speed.svg";
  return lanewise::bench::run(request) ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << "lanewise_bench: " << error.what() << '\n';
  return 1;
}
