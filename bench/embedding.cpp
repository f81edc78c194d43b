// Measures what it costs a host to live with Lanewise: compiles, headers, cache hits, live modules
// and calls.
#include "bench/peers.hpp"

#include <lanewise/lanewise.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace lanewise::bench {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// The least time of a few tries, in milliseconds.
double bestOf(int tries, const auto &work) {
  Milliseconds best = Milliseconds::max();
  while (tries-- > 0) {
    const auto start = Clock::now();
    work();
    best = std::min<Milliseconds>(best, Clock::now() - start);
  }
  return best.count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::vector<rig::KernelFile> kernelFiles() {
  std::vector<fs::path> folders;
  for (const char *name :
       {"bytes", "nest", "pack", "plain", "reorder", "reported", "scan", "search", "straight"})
    folders.push_back(fs::path(LANEWISE_ROOT) / "bench/kernels" / name);
  std::vector<rig::KernelFile> files;
  for (const fs::path &path : rig::findKernelFiles(folders))
    files.push_back(rig::readKernelFile(path));
  return files;
}

Options optionsOf(const rig::KernelFile &file) { return {{"fp", file.fp}}; }

void compiles() {
  const Engine engine;
  Peers peers("clang-22", "native");
  std::map<std::string_view, std::vector<double>> ours;
  std::map<std::string_view, std::vector<double>> ratios;
  std::vector<double> theirs;
  fmt::print("{:24} {:>8} {:>8} {:>9} {:>8} {:>8} {:>8} {:>6}\n", "milliseconds", "front", "passes",
             "vectorize", "codegen", "all", "Clang", "ratio");
  for (const rig::KernelFile &file : kernelFiles()) {
    theirs.push_back(bestOf(3, [&] { peers.buildInOneStep(file); }));
    Timings last;
    for (const char *effort : {"quick", "full"}) {
      const Options options = optionsOf(file).set("effort", effort);
      ours[effort].push_back(
          bestOf(3, [&] { last = engine.compileFile(file.path, options).report().timings; }));
      ratios[effort].push_back(ours[effort].back() / theirs.back());
    }
    fmt::print("{:24} {:8.1f} {:8.1f} {:9.1f} {:8.1f} {:8.1f} {:8.1f} {:6.2f}\n", file.name,
               Milliseconds(last.frontend).count(), Milliseconds(last.optimize).count(),
               Milliseconds(last.vectorize).count(), Milliseconds(last.codegen).count(),
               ours["full"].back(), theirs.back(), ratios["full"].back());
  }
  fmt::print("Clang and dlopen: a median of {:.1f} ms.\n", median(theirs));
  for (const auto &[effort, times] : ours)
    fmt::print("effort={}: {:.1f} ms. The median ratio is {:.3f}, and the worst {:.2f}.\n", effort,
               median(times), median(ratios[effort]), std::ranges::max(ratios[effort]));
}

void headers() {
  const std::string kernel = "void add(long n, const int *__restrict x, int *__restrict y) {\n"
                             "  for (long i = 0; i < n; i++) y[i] += x[i];\n}\n";
  std::string helpers;
  for (int number = 0; number < 500; ++number)
    helpers += fmt::format(
        "static inline int h{0}(int a) {{ return a < {0} ? a * 3 : a ^ {0}; }}\n", number);
  const Engine engine;
  const auto compare = [&](std::string_view name, const std::string &line, const Options &options) {
    double with = HUGE_VAL;
    double without = HUGE_VAL;
    for (int round = 0; round < 20; ++round) {
      with = std::min(with, bestOf(1, [&] { return engine.compile(line + kernel, options); }));
      without = std::min(without, bestOf(1, [&] { return engine.compile(kernel); }));
    }
    fmt::print("{} adds {:.1f} ms to {:.1f}.\n", name, with - without, without);
  };
  compare("math.h", "#include <math.h>\n", {});
  compare("immintrin.h", "#include <immintrin.h>\n", {});
  compare("C++ with <algorithm>", "#include <algorithm>\n", {{"language", "c++"}});
  compare("A prelude of 500 helpers", "", {{"prelude", helpers}});
}

void hits() {
  const fs::path folder = fs::temp_directory_path() / fmt::format("lanewise-hits-{}", getpid());
  const Options onDisk{{"cache", "disk"}, {"cache-folder", folder.native()}};
  const std::vector<rig::KernelFile> files = kernelFiles();
  std::vector<double> disk;
  std::vector<double> memory;
  for (const rig::KernelFile &file : files)
    std::ignore = Engine(onDisk).compileFile(file.path, optionsOf(file));
  const Engine engine(onDisk);
  for (const rig::KernelFile &file : files)
    for (std::vector<double> *times : {&disk, &memory}) {
      const Module module = engine.compileFile(file.path, optionsOf(file));
      if (!module.report().timings.cached)
        throw std::runtime_error(file.name + " was not in the cache");
      times->push_back(Milliseconds(module.report().timings.total).count());
    }
  fs::remove_all(folder);
  fmt::print("Cache hits: a median of {:.2f} ms from disk (at worst {:.2f}), and {:.2f} ms from "
             "memory.\n",
             median(disk), std::ranges::max(disk), median(memory));
}

std::pair<long, long> mappingsAndBytes() {
  std::ifstream maps("/proc/self/maps");
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return {std::count(std::istreambuf_iterator(maps), {}, '\n'), pages * getpagesize()};
}

void liveModules() {
  constexpr long count = 50'000;
  const Engine engine({{"cache", "memory"}});
  const auto load = [&] { return engine.compileFile(LANEWISE_ROOT "/examples/saxpy.c"); };
  std::vector<Module> modules{load()};
  const auto [mappings, bytes] = mappingsAndBytes();
  while (modules.size() <= count)
    modules.push_back(load());
  const auto [moreMappings, moreBytes] = mappingsAndBytes();
  fmt::print("{} live modules: {} more mappings, and {} resident bytes each.\n", count,
             moreMappings - mappings, (moreBytes - bytes) / count);
}

void calls() {
  constexpr int count = 10'000'000;
  const auto typed = Engine().compile("int next(int a) { return a + 1; }").function<int(int)>();
  const auto repeat = [&](const auto &callee) {
    for (int total = 0; total < count;)
      total = callee(total);
  };
  double throughHandle = HUGE_VAL;
  double throughPointer = HUGE_VAL;
  for (int round = 0; round < 20; ++round) {
    throughHandle = std::min(throughHandle, bestOf(1, [&] { repeat(typed); }));
    throughPointer = std::min(throughPointer, bestOf(1, [&] { repeat(typed.pointer()); }));
  }
  fmt::print("A call: {:.2f} ns through a typed function, and {:.2f} ns through a pointer.\n",
             1e6 * throughHandle / count, 1e6 * throughPointer / count);
}

} // namespace
} // namespace lanewise::bench

int main(int argc, char **argv) try {
  using namespace lanewise::bench;
  const std::map<std::string_view, void (*)()> parts{{"compiles", compiles},
                                                     {"headers", headers},
                                                     {"hits", hits},
                                                     {"live", liveModules},
                                                     {"calls", calls}};
  if (argc != 2 || !parts.contains(argv[1])) {
    std::cerr << "usage: lanewise_embedding compiles|headers|hits|live|calls\n";
    return 2;
  }
  parts.at(argv[1])();
} catch (const std::exception &error) {
  std::cerr << "lanewise_embedding: " << error.what() << '\n';
  return 1;
}
