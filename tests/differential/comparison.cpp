#include "tests/differential/comparison.hpp"

#include "bench/rig/caller.hpp"
#include "tests/differential/emulation.hpp"
#include "tests/differential/qemu.hpp"
#include "tests/differential/trial.hpp"

#include <fmt/core.h>

namespace lanewise::differential {
namespace {

struct Build {
  std::function<void(rig::Frame &)> call;
  /// The command that reruns this configuration.
  std::string command;
  Report report;
};

/// Multiply-add contraction depends on the CPU, so each CPU has its own reference.
struct Contest {
  Build scalar;
  std::vector<Build> subjects;
};

/// Compiles one kernel file, for one target, and runs it on the host or under qemu.
class Builder {
public:
  Builder(const Engine &engine, const rig::KernelFile &file, Journal &journal)
      : engine_(engine), file_(file), journal_(journal) {}

  Build build(const Configuration &configuration, bool relaxed) {
    std::string command = fmt::format(
        "{} {}", std::filesystem::read_symlink("/proc/self/exe").string(), file_.path.string());
    Options options{{"fp", relaxed ? "relaxed" : "strict"}};
    for (const auto &[name, value] : configuration) {
      options.set(name, value);
      command += fmt::format(" {}={}", name, value);
    }
    journal_.begin("while compiling; rerun: " + command);
    Build code =
        isForAArch64(configuration) ? forQemu(options) : forHost(options, configuration.at("cpu"));
    code.command = command;
    for (const LoopReport &loop : code.report.loops)
      if (loop.code == "internal-error")
        journal_.fail(loop.reason);
    return code;
  }

  [[nodiscard]] const Signature &signature() const { return signature_; }

private:
  Build forHost(const Options &options, std::string_view cpu) {
    std::optional<Emission> wider;
    if (isEmulated(cpu))
      wider = engine_.emitFile(file_.path, Format::Ir, options);
    const Module module =
        wider ? compileEmulated(engine_, wider->code) : engine_.compileFile(file_.path, options);
    const Report &report = wider ? wider->report : module.report();
    if (!caller_)
      caller_ = std::make_unique<rig::Caller>(engine_, readSignature(report));
    return {[this, module, kernel = module.symbol(signature_.name)](rig::Frame &frame) {
              (*caller_)(kernel, frame);
            },
            {},
            report};
  }

  Build forQemu(const Options &options) {
    const Emission object = engine_.emitFile(file_.path, Format::Object, options);
    if (!qemu_) {
      qemu_ = std::make_unique<Qemu>();
      guestCaller_ =
          qemu_->link(engine_
                          .emit(rig::callerSource(readSignature(object.report)), Format::Object,
                                {{"target", "aarch64"}, {"vectorizer", "none"}})
                          .code);
    }
    return {[this, library = qemu_->link(object.code)](rig::Frame &frame) {
              qemu_->call(guestCaller_, library, signature_.name, frame);
            },
            {},
            object.report};
  }

  const Signature &readSignature(const Report &report) {
    const auto found = std::ranges::find(report.kernels, file_.name, &Signature::name);
    if (found == report.kernels.end())
      throw std::runtime_error("the file has no function named " + file_.name);
    return signature_ = *found;
  }

  const Engine &engine_;
  const rig::KernelFile &file_;
  Journal &journal_;
  Signature signature_;
  std::unique_ptr<rig::Caller> caller_;
  std::unique_ptr<Qemu> qemu_;
  std::string guestCaller_;
};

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
  Builder builder(engine, file, journal);
  std::map<std::string, Contest> contests;
  std::set<std::string> techniques;
  for (const Configuration &configuration : configurations) {
    const std::string cpu =
        isEmulated(configuration.at("cpu")) ? emulatingCpu : configuration.at("cpu");
    if (!contests.contains(cpu)) {
      Configuration scalar{{"cpu", cpu}, {"vectorizer", "none"}};
      if (isForAArch64(configuration))
        scalar["target"] = "aarch64";
      contests.emplace(cpu, Contest{builder.build(scalar, false), {}});
    }
    try {
      contests.at(cpu).subjects.push_back(builder.build(configuration, file.relaxed));
      addTechniques(contests.at(cpu).subjects.back().report, techniques);
    } catch (const Error &error) {
      journal.fail(error.what());
    }
  }

  journal.begin("while making the arguments");
  const Signature &signature = builder.signature();
  forEachTrial(file, signature, size, [&](const Trial &trial) {
    rig::Frame frame(trial.inputs, signature.result.kind, trial.placement);
    const auto run = [&](const Build &code) {
      journal.begin(fmt::format("{}; rerun: {} n={}", trial.layout, code.command, trial.inputs.n));
      frame.reset();
      code.call(frame);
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
