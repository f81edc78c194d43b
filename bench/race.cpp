#include "bench/race.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace lanewise::bench {
namespace {

/// Keeps each benchmark's least time. Noise only ever adds to a time.
struct BestTimes : benchmark::BenchmarkReporter {
  bool ReportContext(const Context & /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run> &runs) override {
    for (const Run &run : runs)
      if (run.run_type == Run::RT_Iteration) {
        const double time = run.GetAdjustedRealTime();
        double &best = nanoseconds.try_emplace(run.run_name.function_name, time).first->second;
        best = std::min(best, time);
      }
  }

  std::map<std::string, double> nanoseconds;
};

/// Clang and GCC are left out: GCC fuses multiplies and adds in other places than the reference.
void checkResults(const std::map<Contender, void *> &kernels, const rig::Caller &call,
                  rig::Frame &frame, bool isTolerant) {
  call(kernels.at(Contender::Scalar), frame);
  const rig::Outcome wanted = frame.outcome();
  for (const Contender contender : {Contender::Lanewise, Contender::Intrinsics}) {
    if (!kernels.contains(contender))
      continue;
    frame.reset();
    call(kernels.at(contender), frame);
    if (const auto difference = frame.differenceFrom(wanted, isTolerant))
      throw std::runtime_error(fmt::format("{} is wrong: {}", nameOf(contender), *difference));
  }
}

} // namespace

bool setUpTiming(std::span<const std::string> flags) {
  std::vector<std::string> words{"--benchmark_min_time=0.001", "--benchmark_repetitions=9",
                                 "--benchmark_enable_random_interleaving=true"};
  words.insert(words.end(), flags.begin(), flags.end());
  // The library keeps this pointer, and does not write through it.
  std::vector<char *> pointers{const_cast<char *>("lanewise_bench")};
  for (std::string &word : words)
    pointers.push_back(word.data());
  int count = pointers.size();
  benchmark::Initialize(&count, pointers.data());
  return !benchmark::ReportUnrecognizedArguments(count, pointers.data());
}

std::map<Contender, double> race(const std::map<Contender, void *> &kernels,
                                 const rig::Caller &call, rig::Frame &frame, bool isTolerant) {
  checkResults(kernels, call, frame, isTolerant);
  benchmark::ClearRegisteredBenchmarks();
  for (const auto &[contender, kernel] : kernels) {
    const auto batch = [&](benchmark::State &state) {
      frame.reset();
      while (state.KeepRunningBatch(state.max_iterations))
        call(kernel, frame, state.max_iterations);
    };
    benchmark::RegisterBenchmark(std::string(nameOf(contender)).c_str(), batch)->UseRealTime();
  }
  BestTimes best;
  benchmark::RunSpecifiedBenchmarks(&best, "all");
  std::map<Contender, double> times;
  for (const auto &[contender, kernel] : kernels)
    times[contender] = best.nanoseconds.at(std::string(nameOf(contender)));
  return times;
}

} // namespace lanewise::bench
