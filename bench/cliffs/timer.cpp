// The part of `./dev cliffs` that compiles with Lanewise, checks and times. It stays up for a whole
// run. Its arguments are options, as NAME VALUE. Requests and answers are lines of tabbed fields:
//
//   scalar SOURCE FP OBJECT              ->  done
//   race FILE ROUNDS SCALAR CLANG GCC    ->  loop SCALAR_CYCLES CYCLES VERDICT    (for each loop)
//                                            drift    (if floats overflowed or underflowed)
//                                            done CYCLE SCALAR CLANG GCC LANEWISE (in nanoseconds)
//
// A race names the peers' shared libraries. Any request may end in `failed REASON` instead.

#include "bench/rig/caller.hpp"

#include <fmt/format.h>

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>

namespace lanewise::bench {
namespace {

using Fields = std::vector<std::string>;

/// Short, so that most batches escape preemption on a busy machine.
constexpr double batchNanoseconds = 30e3;
constexpr unsigned secondsForARequest = 120;
constexpr double never = std::numeric_limits<double>::infinity();

template <typename Work> double nanosecondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// Times a chain of additions. The step is opaque, because some CPUs add constants for free.
double nanosecondsOfACycle() {
  constexpr int additions = 1 << 15;
  const auto chain = [] {
    std::uint64_t sum = 0;
    std::uint64_t step = 1;
    asm volatile("" : "+r"(step));
#pragma GCC unroll 16
    for (int done = 0; done < additions; ++done) {
      sum += step;
      asm volatile("" : "+r"(sum));
    }
  };
  return nanosecondsOf(chain) / additions;
}

void *open(const std::string &library, const std::string &name) {
  void *handle = dlopen(library.c_str(), RTLD_NOW);
  void *kernel = handle ? dlsym(handle, name.c_str()) : nullptr;
  if (!kernel)
    throw std::runtime_error(fmt::format("cannot load {}: {}", name, dlerror()));
  return kernel;
}

std::string verdictOf(const LoopReport &loop) {
  if (!loop.vectorized)
    return fmt::format("line {}: scalar [{}] {}", loop.line, loop.code, loop.reason);
  return fmt::format("line {}: {} lanes x {}{}{}", loop.line, loop.width, loop.interleave,
                     loop.techniques.empty() ? "" : ", ", fmt::join(loop.techniques, ", "));
}

struct Runner {
  void *kernel;
  rig::Caller call;
  std::int64_t calls = 1;
  double best = never;
};

bool isShort(const Runner &runner, rig::Frame &frame) {
  constexpr int calls = 8;
  constexpr double shortCall = 30;
  double best = never;
  for (int round = 0; round < 3; ++round)
    best = std::min(best, nanosecondsOf([&] { runner.call(runner.kernel, frame, calls); }));
  return best / calls < shortCall;
}

/// All contenders take turns on the same arrays. The first is scalar code.
void race(std::span<Runner> runners, rig::Frame &frame, int rounds) {
  double cycle = never;
  bool drifts = false;
  for (int round = 0; round < rounds; ++round) {
    cycle = std::min(cycle, nanosecondsOfACycle());
    for (Runner &runner : runners) {
      frame.reset();
      std::feclearexcept(FE_ALL_EXCEPT);
      runner.call(runner.kernel, frame, 1 + runner.calls / 4);
      const double batch = nanosecondsOf([&] { runner.call(runner.kernel, frame, runner.calls); });
      drifts |= &runner == runners.data() && std::fetestexcept(FE_OVERFLOW | FE_UNDERFLOW);
      runner.best = std::min(runner.best, batch / runner.calls);
      runner.calls = 1 + static_cast<std::int64_t>(batchNanoseconds / std::max(runner.best, 1.0));
    }
  }
  fmt::print("{}done\t{}", drifts ? "drift\n" : "", cycle);
  for (const Runner &runner : runners)
    fmt::print("\t{}", runner.best);
  fmt::print("\n");
}

class Timer {
public:
  explicit Timer(const Options &options) : engine_(options) {}

  void answer(const Fields &request) {
    if (request.size() == 4 && request[0] == "scalar")
      emitScalar(request[1], request[2], request[3]);
    else if (request.size() == 6 && request[0] == "race")
      checkAndRace(request[1], std::stoi(request[2]), std::span(request).subspan(3));
    else
      throw std::runtime_error("not a request; run ./dev cliffs");
  }

private:
  void emitScalar(const std::string &source, const std::string &fp, const std::string &object) {
    const Emission emission =
        engine_.emitFile(source, Format::Object, {{"vectorizer", "none"}, {"fp", fp}});
    if (!(std::ofstream(object, std::ios::binary) << emission.code << std::flush))
      throw std::runtime_error("cannot write " + object);
    fmt::print("done\n");
  }

  const Module &moduleOf(const rig::KernelFile &file) {
    if (!modules_.contains(file.path))
      modules_.emplace(file.path, engine_.compileFile(file.path, {{"fp", file.fp}}));
    return modules_.at(file.path);
  }

  void checkAndRace(const std::string &path, int rounds, std::span<const std::string> libraries) {
    const rig::KernelFile file = rig::readKernelFile(path);
    const Module &module = moduleOf(file);
    for (const LoopReport &loop : module.report().loops)
      fmt::print("loop\t{}\t{}\t{}\n", loop.scalarCycles, loop.cycles, verdictOf(loop));

    const Signature &signature = module.signature(file.name);
    const rig::Caller &call =
        callers_.try_emplace(rig::callerSource(signature), engine_, signature).first->second;
    std::vector<Runner> runners;
    for (const std::string &library : libraries)
      runners.push_back({open(library, file.name), call});
    runners.push_back({module.symbol(file.name), call});

    const rig::Inputs inputs = rig::makeInputs(file, signature);
    rig::Frame frame(inputs, signature.result.kind, rig::Placement::AtEnd);
    call(runners.front().kernel, frame);
    const rig::Outcome wanted = frame.outcome();
    frame.reset();
    call(runners.back().kernel, frame);
    if (const auto difference = frame.differenceFrom(wanted, file.isRelaxed()))
      throw std::runtime_error("wrong: " + *difference);

    // An indirect call that has had other targets can take a few cycles more, so where those count,
    // each contender gets a new call site.
    if (isShort(runners.back(), frame))
      for (Runner &runner : runners)
        runner.call = rig::Caller(engine_, signature);
    race(runners, frame, rounds);
  }

  Engine engine_;
  /// Kept so that timing a kernel again costs no compile.
  std::map<std::filesystem::path, Module> modules_;
  std::map<std::string, rig::Caller> callers_;
};

void serve(const Options &options) {
  Timer timer(options);
  for (std::string line; std::getline(std::cin, line);) {
    Fields request;
    std::istringstream stream(line);
    for (std::string field; std::getline(stream, field, '\t');)
      request.push_back(field);
    alarm(secondsForARequest);
    try {
      timer.answer(request);
    } catch (const std::exception &error) {
      std::string reason = error.what();
      std::ranges::replace(reason, '\n', ' ');
      fmt::print("failed\t{}\n", reason);
    }
    alarm(0);
    std::fflush(stdout);
  }
}

} // namespace
} // namespace lanewise::bench

int main(int argc, char **argv) try {
  lanewise::Options options;
  for (int at = 1; at + 1 < argc; at += 2)
    options.set(argv[at], argv[at + 1]);
  lanewise::bench::serve(options);
  return 0;
} catch (const std::exception &error) {
  std::cerr << "lanewise_timer: " << error.what() << '\n';
  return 2;
}
