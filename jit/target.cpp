#include "jit/target.hpp"

#include "jit/failure.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <list>
#include <mutex>

namespace lanewise::jit {
namespace {

struct Host {
  llvm::Triple triple{llvm::sys::getProcessTriple()};
  std::string cpu = llvm::sys::getHostCPUName().str();
  llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  /// As in "+avx2,-xop".
  std::string featureString;

  Host() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
    if (cpu == "generic")
      cpu = "x86-64";
    std::vector<std::string> flags;
    for (const auto &[name, present] : features)
      flags.push_back((present ? "+" : "-") + name.str());
    llvm::sort(flags);
    featureString = llvm::join(flags, ",");
  }
};

const Host &host() {
  static const Host instance;
  return instance;
}

struct PooledMachine {
  std::string cpu;
  std::unique_ptr<llvm::TargetMachine> machine;
  /// A machine keeps tables for each set of features that it has met, so it does not stay for ever.
  unsigned loansLeft = 256;
};

class IdleMachines {
public:
  PooledMachine take(llvm::StringRef cpu) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(machines_, cpu, &PooledMachine::cpu);
    if (found == machines_.end())
      return {cpu.str(), nullptr};
    PooledMachine taken = std::move(*found);
    machines_.erase(found);
    return taken;
  }

  void give(PooledMachine returned) {
    constexpr std::size_t most = 8;
    const std::scoped_lock lock(mutex_);
    if (--returned.loansLeft > 0)
      machines_.push_front(std::move(returned));
    if (machines_.size() > most)
      machines_.pop_back();
  }

private:
  std::mutex mutex_;
  std::list<PooledMachine> machines_;
};

} // namespace

llvm::Error checkCpuName(llvm::StringRef cpu) {
  llvm::SmallVector<llvm::StringRef> names{"native"};
  llvm::X86::fillValidCPUArchList(names, /*Only64Bit=*/true);
  if (llvm::is_contained(names, cpu))
    return llvm::Error::success();
  return fail(ErrorCode::BadOption,
              "unknown CPU '" + cpu +
                  "'; use native, x86-64-v2 (SSE4), x86-64-v3 (AVX2), x86-64-v4 (AVX-512) or "
                  "another name that Clang's -march takes, such as znver4 or sapphirerapids");
}

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(llvm::StringRef cpu) {
  const Host &here = host();
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(here.triple, problem);
  if (!target)
    return fail(ErrorCode::InternalError, problem);

  llvm::TargetOptions options;
  options.UseInitArray = true;
  // Native thread-local storage needs the ORC runtime, without which it gives wrong values.
  options.EmulatedTLS = true;
  // Fuses `llvm.fmuladd`, and never a separate multiply and add.
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
  options.MCOptions.AsmVerbose = true;

  const bool native = cpu == "native";
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      here.triple, native ? llvm::StringRef(here.cpu) : cpu,
      native ? llvm::StringRef(here.featureString) : "", options, llvm::Reloc::PIC_,
      llvm::CodeModel::Small, llvm::CodeGenOptLevel::Aggressive));
}

llvm::Expected<std::shared_ptr<llvm::TargetMachine>> borrowMachine(llvm::StringRef cpu) {
  // Never destroyed, since a host may compile while it exits.
  static auto &idle = *new IdleMachines;
  PooledMachine loan = idle.take(cpu);
  if (!loan.machine)
    if (llvm::Error error = createMachine(cpu).moveInto(loan.machine))
      return error;
  llvm::TargetMachine *machine = loan.machine.get();
  return std::shared_ptr<llvm::TargetMachine>(
      machine,
      [loan = std::move(loan)](llvm::TargetMachine *) mutable { idle.give(std::move(loan)); });
}

std::vector<std::string> requiredFeatures(const llvm::TargetMachine &machine) {
  const bool native = machine.getTargetFeatureString() == host().featureString;
  std::vector<std::string> features;
  for (const auto &feature : machine.getMCSubtargetInfo()->getEnabledProcessorFeatures()) {
    // Tuning flags are features to LLVM too, and the host's list does not mention them.
    const auto found = host().features.find(feature.Key);
    if (found != host().features.end() && (found->second || !native))
      features.emplace_back(feature.Key);
  }
  return features;
}

llvm::Error checkHostHas(llvm::StringRef cpu, llvm::ArrayRef<std::string> features) {
  std::vector<llvm::StringRef> missing;
  for (const std::string &feature : features)
    if (!host().features.lookup(feature))
      missing.emplace_back(feature);
  if (missing.empty())
    return llvm::Error::success();
  return fail(ErrorCode::LoadError, "code for " + cpu + " cannot run on this CPU, which lacks " +
                                        llvm::join(missing, ", ") +
                                        "; set cpu to native, or emit the code without running it");
}

llvm::Error checkHostRuns(const llvm::TargetMachine &machine) {
  return checkHostHas(machine.getTargetCPU(), requiredFeatures(machine));
}

std::string portableHostCpu() {
  for (const char *cpu : {host().cpu.c_str(), "x86-64-v4", "x86-64-v3", "x86-64-v2"}) {
    const auto machine = llvm::expectedToOptional(createMachine(cpu));
    if (machine && !llvm::errorToBool(checkHostRuns(**machine)))
      return cpu;
  }
  return "x86-64";
}

std::string describeHost() { return host().cpu + " " + host().featureString; }

} // namespace lanewise::jit
