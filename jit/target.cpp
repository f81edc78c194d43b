#include "jit/target.hpp"

#include "support/failure.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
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
    // Now, although few hosts need it: LLVM's registry must not change while a compile reads it.
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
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

constexpr const char *foreignFeature = "aarch64";

bool isCpuOf(Architecture architecture, llvm::StringRef cpu) {
  llvm::SmallVector<llvm::StringRef> names{"native"};
  if (architecture == Architecture::X86)
    llvm::X86::fillValidCPUArchList(names, /*Only64Bit=*/true);
  else
    llvm::AArch64::fillValidCPUArchList(names);
  return llvm::is_contained(names, cpu);
}

struct PooledMachine {
  using Key = std::pair<Architecture, std::string>;
  Key cpu;
  std::unique_ptr<Machine> machine;
  /// A machine keeps tables for each set of features that it has met, so it does not stay for ever.
  unsigned loansLeft = 256;
};

class IdleMachines {
public:
  PooledMachine take(const PooledMachine::Key &cpu) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(machines_, cpu, &PooledMachine::cpu);
    if (found == machines_.end())
      return {cpu, nullptr};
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
  if (isCpuOf(Architecture::X86, cpu) || isCpuOf(Architecture::AArch64, cpu))
    return llvm::Error::success();
  return fail(ErrorCode::BadOption,
              "unknown CPU '" + cpu +
                  "'; use native, x86-64-v2 (SSE4), x86-64-v3 (AVX2), x86-64-v4 (AVX-512) or "
                  "another name that Clang's -march takes, such as znver4 or sapphirerapids; with "
                  "target=aarch64, one that its -mcpu takes, such as neoverse-v2");
}

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(llvm::StringRef cpu,
                                                                   Architecture architecture) {
  const Host &here = host();
  const bool isForeign = architecture == Architecture::AArch64;
  if (!isCpuOf(architecture, cpu))
    return fail(ErrorCode::BadOption, "the CPU '" + cpu +
                                          "' is not for this target; set target to " +
                                          (isForeign ? "x86-64, or cpu to one such as neoverse-v2"
                                                     : "aarch64, or cpu to one such as x86-64-v3"));
  const llvm::Triple triple = isForeign ? llvm::Triple("aarch64-unknown-linux-gnu") : here.triple;
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return fail(ErrorCode::InternalError, problem);

  llvm::TargetOptions options;
  options.UseInitArray = true;
  // Native thread-local storage needs the ORC runtime, without which it gives wrong values.
  options.EmulatedTLS = true;
  // Fuses `llvm.fmuladd`, and never a separate multiply and add.
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
  options.MCOptions.AsmVerbose = true;

  llvm::StringRef features = isForeign ? "+neon,+fp-armv8" : "";
  if (cpu == "native" && isForeign) {
    cpu = "generic";
  } else if (cpu == "native") {
    cpu = here.cpu;
    features = here.featureString;
  }
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, cpu, features, options, llvm::Reloc::PIC_,
                                  llvm::CodeModel::Small, llvm::CodeGenOptLevel::Aggressive));
}

llvm::Expected<std::shared_ptr<Machine>> borrowMachine(llvm::StringRef cpu,
                                                       Architecture architecture) {
  // Never destroyed, since a host may compile while it exits.
  static auto &idle = *new IdleMachines;
  PooledMachine loan = idle.take({architecture, cpu.str()});
  if (!loan.machine) {
    loan.machine = std::make_unique<Machine>();
    if (llvm::Error error = createMachine(cpu, architecture).moveInto(loan.machine->target))
      return error;
  }
  Machine *machine = loan.machine.get();
  return std::shared_ptr<Machine>(
      machine, [loan = std::move(loan)](Machine *) mutable { idle.give(std::move(loan)); });
}

std::vector<std::string> requiredFeatures(const llvm::TargetMachine &machine) {
  if (machine.getTargetTriple().isAArch64())
    return {foreignFeature};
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
  if (llvm::is_contained(features, foreignFeature))
    return fail(ErrorCode::LoadError, "code for AArch64 cannot run on this CPU; set target to "
                                      "x86-64, or emit the code without running it");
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
