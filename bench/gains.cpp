// Measures what Lanewise gains from constants, full effort, tuning and threads, and from each of
// its passes; and how C++ does beside C.
#include "bench/rig/caller.hpp"
#include "support/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

namespace lanewise::bench {
namespace {

/// How many times as fast the second module is, by the best of interleaved batches.
double gain(const Engine &engine, const rig::KernelFile &file, const std::array<Module, 2> &modules,
            std::optional<std::size_t> n = {}) {
  using Clock = std::chrono::steady_clock;
  const Signature &signature = modules[0].signature(file.name);
  const rig::Inputs inputs = rig::makeInputs(file, signature, n);
  rig::Frame frame(inputs, signature.result.kind, rig::Placement::AtEnd);
  const rig::Caller call(engine, signature);
  call(modules[0].symbol(file.name), frame);
  const rig::Outcome wanted = frame.outcome();
  frame.reset();
  call(modules[1].symbol(file.name), frame);
  if (const auto difference = frame.differenceFrom(wanted, file.isRelaxed()))
    throw std::runtime_error(fmt::format("{} is wrong: {}", file.name, *difference));
  std::array seconds{1.0, 1.0};
  for (int round = 0; round < 60; ++round) {
    double &best = seconds[round % 2];
    const auto count = 1 + static_cast<std::int64_t>(1e-3 / best);
    frame.reset();
    const auto start = Clock::now();
    call(modules[round % 2].symbol(file.name), frame, count);
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count() / count);
  }
  return seconds[0] / seconds[1];
}

Options optionsOf(const rig::KernelFile &file) { return {{"fp", file.fp}}; }

double specialize(const Engine &engine, const rig::KernelFile &file) {
  Options bound = optionsOf(file);
  for (const std::string &constant : file.constants)
    bound.set("const", constant);
  return gain(
      engine, file,
      {engine.compileFile(file.path, optionsOf(file)), engine.compileFile(file.path, bound)});
}

/// 0 if the kernel has no spelling in bench/cpp.
double respell(const Engine &engine, const rig::KernelFile &file) {
  const auto path = std::filesystem::path(LANEWISE_ROOT) / "bench/cpp" / (file.name + ".cc");
  return exists(path) ? gain(engine, file,
                             {engine.compileFile(file.path, optionsOf(file)),
                              engine.compileFile(path, optionsOf(file))})
                      : 0;
}

double hasten(const Engine &engine, const rig::KernelFile &file) {
  return gain(engine, file,
              {engine.compileFile(file.path, optionsOf(file).set("effort", "quick")),
               engine.compileFile(file.path, optionsOf(file))});
}

double split(const Engine &engine, const rig::KernelFile &file, std::size_t n) {
  return gain(engine, file,
              {engine.compileFile(file.path, optionsOf(file)),
               engine.compileFile(file.path, optionsOf(file).set("threads", "2"))},
              n);
}

double enable(const Engine &engine, const rig::KernelFile &file, std::string_view pass) {
  const Options with = optionsOf(file);
  const Options without = optionsOf(file).set("disable", pass);
  const auto code = [&](const Options &options) {
    return engine.emitFile(file.path, Format::Object, options).code;
  };
  return code(with) == code(without)
             ? 1
             : gain(engine, file,
                    {engine.compileFile(file.path, without), engine.compileFile(file.path, with)});
}

double tune(const Engine &engine, const rig::KernelFile &file) {
  const Module modelled = engine.compileFile(file.path, optionsOf(file));
  const Signature &signature = modelled.signature(file.name);
  const rig::Inputs inputs = rig::makeInputs(file, signature);
  rig::Frame frame(inputs, signature.result.kind, rig::Placement::AtEnd);
  Arguments arguments;
  const std::uint64_t *slot = frame.slots().data();
  for (std::size_t position = 0; position < inputs.arguments.size(); ++position) {
    const auto &[name, type, extent] = signature.parameters[position];
    const auto &[buffer, offset] = inputs.arguments[position];
    if (++slot; buffer)
      arguments[name] = Array(type.kind, std::bit_cast<void *>(*slot),
                              (inputs.buffers[*buffer].bytes.size() - offset) / sizeOf(type.kind));
    else
      arguments[name] = loadNumber(type.kind, slot);
  }
  std::ifstream text(file.path);
  const Tuning tuning = engine.tune(std::string(std::istreambuf_iterator(text), {}), file.name,
                                    arguments, optionsOf(file));
  if (tuning.winner == 0)
    return 1;
  fmt::print("    {} -> {}\n", tuning.candidates[0].plan, tuning.candidates[tuning.winner].plan);
  return gain(engine, file, {modelled, tuning.module});
}

} // namespace
} // namespace lanewise::bench

int main(int argc, char **argv) try {
  using namespace lanewise;
  Options options;
  if (const std::string_view flag = "--cpu=";
      argc > 1 && std::string_view(argv[1]).starts_with(flag)) {
    options.set("cpu", *++argv + flag.size());
    --argc;
  }
  if (argc < 3) {
    std::cerr
        << "usage: lanewise_gains [--cpu=NAME] const|cpp|effort|tune|threads:N|PASS FOLDER...\n";
    return 2;
  }
  const std::string_view mode = argv[1];
  const Engine engine(options);
  const auto paths =
      rig::findKernelFiles(std::vector<std::filesystem::path>(argv + 2, argv + argc));
  double logs = 0;
  std::size_t count = 0;
  for (const std::filesystem::path &path : paths) {
    const rig::KernelFile file = rig::readKernelFile(path);
    double gain = 1;
    if (mode == "const")
      gain = bench::specialize(engine, file);
    else if (mode.starts_with("threads:"))
      gain = bench::split(engine, file, std::stoul(std::string(mode.substr(mode.find(':') + 1))));
    else if (mode == "cpp")
      gain = bench::respell(engine, file);
    else if (mode == "effort")
      gain = bench::hasten(engine, file);
    else if (mode == "tune")
      gain = bench::tune(engine, file);
    else
      gain = bench::enable(engine, file, mode);
    if (gain == 0)
      continue;
    ++count;
    fmt::print("{:24} {:6.2f}\n", file.name, gain);
    logs += std::log(gain);
  }
  fmt::print("{:24} {:6.2f}\n", "geometric mean", std::exp(logs / count));
} catch (const std::exception &error) {
  std::cerr << "lanewise_gains: " << error.what() << '\n';
  return 1;
}
