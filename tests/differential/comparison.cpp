#include "tests/differential/comparison.hpp"

#include "bench/rig/caller.hpp"
#include "tests/differential/emulation.hpp"
#include "tests/differential/trial.hpp"

#include <fmt/core.h>

namespace lanewise::differential {
namespace {

struct Build {
  Module module;
  void *kernel;
  /// The command that reruns this configuration.
  std::string command;
  Report report;
};

/// Multiply-add contraction depends on the CPU, so each CPU has its own reference.
struct Contest {
  Build scalar;
  std::vector<Build> subjects;
};

Build build(const Engine &engine, const rig::KernelFile &file, const Configuration &configuration,
            bool relaxed, Journal &journal) {
  std::string command = fmt::format(
      "{} {}", std::filesystem::read_symlink("/proc/self/exe").string(), file.path.string());
  Options options{{"fp", relaxed ? "relaxed" : "strict"}};
  for (const auto &[name, value] : configuration) {
    options.set(name, value);
    command += fmt::format(" {}={}", name, value);
  }
  journal.begin("while compiling; rerun: " + command);
  std::optional<Emission> foreign;
  if (isEmulated(configuration.at("cpu")))
    foreign = engine.emitFile(file.path, Format::Ir, options);
  const Module module =
      foreign ? compileEmulated(engine, foreign->code) : engine.compileFile(file.path, options);
  const Report &report = foreign ? foreign->report : module.report();
  for (const LoopReport &loop : report.loops)
    if (loop.code == "internal-error")
      journal.fail(loop.reason);
  return {module, module.symbol(module.signature(file.name).name), command, report};
}

void addTechniques(const Report &report, std::set<std::string> &techniques) {
  for (const LoopReport &loop : report.loops)
    if (loop.vectorized) {
      techniques.insert(loop.width > 1 ? "vectorized" : "one lane");
      techniques.insert(loop.techniques.begin(), loop.techniques.end());
    }
  for (const RewriteReport &rewrite : report.rewrites)
    if (rewrite.applied) {
      techniques.insert(rewrite.pass);
      if (rewrite.pass == "slp")
        techniques.insert("vectorized");
    }
}

} // namespace

std::set<std::string> compareWithScalar(const Engine &engine, const rig::KernelFile &file,
                                        std::span<const Configuration> configurations,
                                        std::optional<std::size_t> size, Journal &journal) {
  std::map<std::string, Contest> contests;
  std::set<std::string> techniques;
  for (const Configuration &configuration : configurations) {
    const std::string cpu =
        isEmulated(configuration.at("cpu")) ? emulatingCpu : configuration.at("cpu");
    if (!contests.contains(cpu)) {
      const Configuration scalar{{"cpu", cpu}, {"vectorizer", "none"}};
      contests.emplace(cpu, Contest{build(engine, file, scalar, false, journal), {}});
    }
    try {
      contests.at(cpu).subjects.push_back(
          build(engine, file, configuration, file.relaxed, journal));
      addTechniques(contests.at(cpu).subjects.back().report, techniques);
    } catch (const Error &error) {
      journal.fail(error.what());
    }
  }

  journal.begin("while making the arguments");
  const Signature &signature = contests.begin()->second.scalar.module.signature(file.name);
  const rig::Caller call(engine, signature);
  forEachTrial(file, signature, size, [&](const Trial &trial) {
    rig::Frame frame(trial.inputs, signature.result.kind, trial.placement);
    const auto run = [&](const Build &code) {
      journal.begin(fmt::format("{}; rerun: {} n={}", trial.layout, code.command, trial.inputs.n));
      frame.reset();
      call(code.kernel, frame);
    };
    for (auto &[cpu, contest] : contests) {
      run(contest.scalar);
      const rig::Outcome wanted = frame.outcome();
      std::erase_if(contest.subjects, [&](const Build &subject) {
        run(subject);
        const std::optional<std::string> difference = frame.differenceFrom(wanted, file.relaxed);
        if (difference)
          journal.fail(*difference);
        return difference.has_value();
      });
    }
    journal.begin("while making the arguments");
  });
  return techniques;
}

} // namespace lanewise::differential
