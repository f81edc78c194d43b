#include "tests/differential/comparison.hpp"

#include "bench/rig/caller.hpp"
#include "tests/differential/emulation.hpp"
#include "tests/differential/guest.hpp"
#include "tests/differential/trial.hpp"

#include <fmt/core.h>

#include <dlfcn.h>

namespace lanewise::differential {
namespace {

constexpr const char *withPlugin = "-fpass-plugin=" LANEWISE_BUILD "/LanewisePlugin.so";

struct Build {
  /// Empty if nothing here can run the code.
  std::function<void(rig::Frame &)> call;
  /// The command that reruns this configuration.
  std::string command;
  Report report;
};

struct Contest {
  Build reference;
  std::vector<Build> subjects;
};

/// Compiles one kernel file, for one target, and runs it on the host or in an emulator.
class Builder {
public:
  Builder(const Engine &engine, const rig::KernelFile &file, Journal &journal)
      : engine_(engine), file_(file), journal_(journal) {}

  Build build(const Configuration &configuration) {
    std::string command = fmt::format(
        "{} {}", std::filesystem::read_symlink("/proc/self/exe").string(), file_.path.string());
    Options options{{"fp", file_.fp}};
    for (const auto &[name, value] : configuration) {
      if (name != "emulator" && name != "route")
        options.set(name, value);
      command += fmt::format(" {}={}", name, value);
    }
    journal_.begin("while compiling; rerun: " + command);
    const bool isForGuest = isForAArch64(configuration) || isForBochs(configuration);
    Build code = isForGuest || configuration.contains("route")
                     ? fromObject(options, configuration)
                     : forHost(options, configuration.at("cpu"));
    code.command = command;
    for (const LoopReport &loop : code.report.loops)
      if (loop.code == "internal-error")
        journal_.fail(loop.reason);
    return code;
  }

  /// GCC does not fuse the same products as Clang, so it cannot judge code that fuses any.
  bool gccJudges(const std::string &cpu) {
    if (!file_.suitsGcc)
      return false;
    journal_.begin("while looking for fused products");
    const Emission plain =
        engine_.emitFile(file_.path, Format::Ir, {{"cpu", cpu}, {"optimize", "off"}});
    readSignature(plain.report);
    return plain.code.find("@llvm.fmuladd") == std::string::npos;
  }

  /// After `gccJudges`.
  Build byGcc() {
    const std::string command = "gcc -O0 -c " + file_.path.string();
    journal_.begin("while compiling; rerun: " + command);
    return {load({"gcc", "-O0", "-w", "-fPIC", file_.path}), command, {}};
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
    return {calling(module, module.symbol(readSignature(report).name)), {}, report};
  }

  std::function<void(rig::Frame &)> calling(auto owner, void *kernel) {
    if (!caller_)
      caller_ = std::make_unique<rig::Caller>(engine_, signature_);
    return
        [this, owner = std::move(owner), kernel](rig::Frame &frame) { (*caller_)(kernel, frame); };
  }

  /// Ends a compiler's command so that it makes a shared library, and loads that.
  std::function<void(rig::Frame &)> load(std::vector<std::string> command) {
    command.insert(command.end(), {"-shared", "-Wl,-Bsymbolic", "-lm"});
    void *opened = dlopen(workshop_.make(command).c_str(), RTLD_NOW);
    if (!opened)
      throw std::runtime_error(dlerror());
    return calling(std::shared_ptr<void>(opened, dlclose), dlsym(opened, file_.name.c_str()));
  }

  /// On the route `ir`, Clang optimizes our IR again, as it would at link time.
  Build fromObject(const Options &options, const Configuration &configuration) {
    const std::string route = configuration.contains("route") ? configuration.at("route") : "";
    const Emission emission =
        engine_.emitFile(file_.path, route.empty() ? Format::Object : Format::Ir, options);
    readSignature(emission.report);
    std::string object = workshop_.keep(emission.code);
    std::vector<std::string> compile{clang, "-O2", "-w", "-fPIC", "-fno-slp-vectorize", "-c"};
    if (route == "plugin")
      compile.insert(compile.end(), {withPlugin, "-fno-math-errno", "-fopenmp-simd",
                                     "-march=" + configuration.at("cpu"), file_.path});
    else
      compile.insert(compile.end(), {"-fno-vectorize", "-x", "ir", object});
    if (!route.empty())
      object = workshop_.make(compile);

    if (!isForAArch64(configuration) && !isForBochs(configuration))
      return {load({clang, "-fuse-ld=lld", "-rtlib=compiler-rt", object}), {}, emission.report};
    if (isForBochs(configuration) && misleadsBochs(object))
      return {nullptr, {}, emission.report};
    if (!guest_)
      startGuest(isForBochs(configuration) ? Emulator::Bochs : Emulator::Qemu);
    return {
        [this, linked = guest_->link(object)](rig::Frame &frame) { guest_->call(linked, frame); },
        {},
        emission.report};
  }

  void startGuest(Emulator emulator) {
    const Options plain = emulator == Emulator::Qemu
                              ? Options{{"target", "aarch64"}, {"vectorizer", "none"}}
                              : Options{{"cpu", "x86-64"}, {"vectorizer", "none"}};
    const Emission caller = engine_.emit(rig::callerSource(signature_), Format::Object, plain);
    guest_ = std::make_unique<Guest>(emulator, workshop_, workshop_.keep(caller.code), file_.name);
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
  Workshop workshop_;
  std::unique_ptr<Guest> guest_;
};

/// The options of the reference, which are none for GCC's code.
Configuration referenceFor(const Configuration &subject, const rig::KernelFile &file,
                           Builder &builder) {
  // One reference serves every CPU and target.
  if (file.isPortable())
    return {{"cpu", "x86-64"}, {"optimize", "off"}};
  const std::string &cpu = subject.at("cpu");
  if (isForAArch64(subject))
    return {{"target", "aarch64"}, {"cpu", cpu}, {"optimize", "off"}};
  const std::string runnable = isEmulated(cpu) ? emulatingCpu : cpu;
  return builder.gccJudges(runnable) ? Configuration{}
                                     : Configuration{{"cpu", runnable}, {"optimize", "off"}};
}

void addTechniques(const Report &report, std::set<std::string> &techniques) {
  for (const LoopReport &loop : report.loops)
    if (loop.vectorized || !loop.techniques.empty()) {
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
  std::map<Configuration, Contest> contests;
  std::map<std::string, Contest *> contestOfCpu;
  std::set<std::string> techniques;
  for (const Configuration &configuration : configurations) {
    const std::string &cpu = configuration.at("cpu");
    if (file.callsAvx512 && isEmulated(cpu) && !isForBochs(configuration))
      continue;
    Contest *&contest = contestOfCpu[cpu];
    if (!contest) {
      const Configuration reference = referenceFor(configuration, file, builder);
      contest = &contests[reference];
      if (!contest->reference.call)
        contest->reference = reference.empty() ? builder.byGcc() : builder.build(reference);
    }
    try {
      Build subject = builder.build(configuration);
      addTechniques(subject.report, techniques);
      if (subject.call)
        contest->subjects.push_back(std::move(subject));
    } catch (const Error &error) {
      journal.fail(error.what());
    }
  }

  journal.begin("while making the arguments");
  const Signature &signature = builder.signature();
  const auto compare = [&](const Trial &trial) {
    rig::Frame frame(trial.inputs, signature.result.kind, trial.placement);
    const auto run = [&](const Build &code) {
      journal.begin(fmt::format("{}; rerun: {} n={}", trial.layout, code.command, trial.inputs.n));
      frame.reset();
      code.call(frame);
    };
    for (auto &[options, contest] : contests) {
      run(contest.reference);
      const rig::Outcome wanted = frame.outcome();
      std::erase_if(contest.subjects, [&](const Build &subject) {
        run(subject);
        const std::optional<std::string> difference =
            frame.differenceFrom(wanted, file.isRelaxed());
        if (difference)
          journal.fail(*difference);
        return difference.has_value();
      });
    }
    journal.begin("while making the arguments");
  };
  // Each call in Bochs starts it afresh.
  if (isForBochs(configurations.front()))
    compare({rig::makeInputs(file, signature, size), rig::Placement::AtEnd,
             "arrays end at a guard page"});
  else
    forEachTrial(file, signature, size, compare);
  return techniques;
}

} // namespace lanewise::differential
