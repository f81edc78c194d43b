#include "vectorize/workarounds/workarounds.hpp"

#include "vectorize/workarounds/faults.hpp"

#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

struct Row {
  StringRef name;
  Workaround *apply;
  /// IR that goes elsewhere needs every one.
  Destination destination;
  /// By default, every one.
  Triple::ArchType architecture = Triple::UnknownArch;
  /// Those that the CPU must have, and with a minus must lack.
  StringRef features;
};

using enum Destination;
constexpr auto x86 = Triple::x86_64;

// Those that replace an instruction come first, so that the others see what they have made.
constexpr std::array rows{
    Row{"contraction", splitMultiplyAdd, Optimizer, x86, "-fma,-fma4"},
    Row{"masked-loads", pinMaskedLoad, Optimizer},
    Row{"slides", hideSlide, Optimizer},
    Row{"library-folds", forbidLibraryFolds, Optimizer},
    Row{"scalings", fenceScaling, Optimizer},
    Row{"odd-products", expandOddProduct, Optimizer},
    Row{"zero-counts", separateZeroCounts, Optimizer},
    Row{"odd-leading-zeros", widenOddLeadingZeros, Optimizer},
    Row{"narrow-checksums", fenceNarrowChecksum, Optimizer},
    Row{"huge-conversions", boundHugeConversion, OwnBackEnd},
    Row{"quad-extremes", expandQuadExtreme, OwnBackEnd},
    Row{"half-scalings", widenHalfScaling, OwnBackEnd, x86, "+avx512f,-avx512fp16"},
    Row{"one-lane-stores", avoidOneLaneStore, OwnBackEnd, x86, "+avx512f"},
    Row{"wide-masked-loads", splitWideMaskedLoad, OwnBackEnd, x86, "+avx,-avx512f"},
    Row{maskExtensionsName, clearMaskExtension, Elsewhere, x86, "+avx512bw"},
    Row{signMasksName, fenceSignMask, Elsewhere, x86, "+avx512bw,+avx512vl"},
    Row{"byte-shuffles", fenceByteShuffle, OwnBackEnd, x86, "+avx512bw"},
    Row{"high-products", fenceHighProduct, OwnBackEnd, x86},
    Row{"lane-updates", fenceLaneUpdate, OwnBackEnd},
    Row{"known-numbers", fenceKnownNumber, OwnBackEnd, x86, "+avx512f"},
    Row{"masked-merges", fenceMaskedMerge, OwnBackEnd, x86, "+avx512f"},
    Row{"odd-rotations", fenceOddRotation, OwnBackEnd, x86},
    Row{"pair-sums", fencePairSum, OwnBackEnd, x86},
    Row{"shuffled-loads", fenceShuffledLoad, OwnBackEnd, x86, "+avx512f"},
    Row{"zero-extremes", fenceZeroExtreme, OwnBackEnd, Triple::aarch64},
};

bool isNeeded(const Row &row, const MCSubtargetInfo &cpu, Destination destination) {
  return (destination == row.destination || destination == Elsewhere) &&
         is_contained({Triple::UnknownArch, cpu.getTargetTriple().getArch()}, row.architecture) &&
         cpu.checkFeatures(row.features);
}

std::string attributeFor(StringRef name) { return ("lanewise-skips-" + name).str(); }

} // namespace

bool avoidFaults(Function &function, const MCSubtargetInfo &cpu, Destination destination) {
  bool changed = false;
  for (const Row &row : rows)
    if (isNeeded(row, cpu, destination) && !skipsWorkaround(function, row.name))
      for (Instruction &instruction : make_early_inc_range(instructions(function)))
        changed |= row.apply(instruction, destination);
  return changed;
}

PreservedAnalyses AvoidFaultsPass::run(Function &function,
                                       FunctionAnalysisManager & /*analyses*/) const {
  return avoidFaults(function, cpu_, destination_) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                                   : PreservedAnalyses::all();
}

void protectBackEnd() {
  static const RegisterTargetPassConfigCallback registration(
      [](TargetMachine &machine, PassManagerBase & /*passes*/, TargetPassConfig *backEnd) {
        if (!machine.getTargetTriple().isX86())
          return;
        backEnd->insertPass(&FinalizeISelID, createMaskExtensionsPass());
        backEnd->insertPass(&PatchableFunctionID, createSignMasksPass());
      });
}

std::vector<StringRef> workaroundNames() {
  std::vector<StringRef> names(rows.size());
  std::ranges::transform(rows, names.begin(), &Row::name);
  return names;
}

void skipWorkaround(Function &function, StringRef name) { function.addFnAttr(attributeFor(name)); }

bool skipsWorkaround(const Function &function, StringRef name) {
  return function.hasFnAttribute(attributeFor(name));
}

} // namespace lanewise::vectorize
