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
  /// The features that an x86 CPU must have, and with a minus lack. Null is for AArch64 too.
  const char *features;
};

using enum Destination;

// Those that replace an instruction come first, so that the others see what they have made.
constexpr std::array rows{
    Row{"contraction", splitMultiplyAdd, Optimizer, "-fma,-fma4"},
    Row{"masked-loads", pinMaskedLoad, Optimizer, nullptr},
    Row{"slides", hideSlide, Optimizer, nullptr},
    Row{"library-folds", forbidLibraryFolds, Optimizer, nullptr},
    Row{"scalings", fenceScaling, Optimizer, nullptr},
    Row{"odd-products", expandOddProduct, Optimizer, nullptr},
    Row{"zero-counts", separateZeroCounts, Optimizer, nullptr},
    Row{"odd-leading-zeros", widenOddLeadingZeros, Optimizer, nullptr},
    Row{"huge-conversions", boundHugeConversion, OwnBackEnd, nullptr},
    Row{"quad-extremes", expandQuadExtreme, OwnBackEnd, nullptr},
    Row{"half-scalings", widenHalfScaling, OwnBackEnd, "+avx512f,-avx512fp16"},
    Row{"one-lane-stores", avoidOneLaneStore, OwnBackEnd, "+avx512f"},
    Row{"wide-masked-loads", splitWideMaskedLoad, OwnBackEnd, "+avx,-avx512f"},
    Row{maskExtensionsName, clearMaskExtension, Elsewhere, "+avx512bw"},
    Row{signMasksName, fenceSignMask, Elsewhere, "+avx512bw,+avx512vl"},
    Row{"byte-shuffles", fenceByteShuffle, OwnBackEnd, "+avx512bw"},
    Row{"high-products", fenceHighProduct, OwnBackEnd, ""},
    Row{"lane-updates", fenceLaneUpdate, OwnBackEnd, nullptr},
    Row{"masked-merges", fenceMaskedMerge, OwnBackEnd, "+avx512f"},
    Row{"odd-rotations", fenceOddRotation, OwnBackEnd, ""},
    Row{"pair-sums", fencePairSum, OwnBackEnd, ""},
    Row{"shuffled-loads", fenceShuffledLoad, OwnBackEnd, "+avx512f"},
};

bool isNeeded(const Row &row, const MCSubtargetInfo &cpu, Destination destination) {
  if (destination != row.destination && destination != Elsewhere)
    return false;
  return !row.features || (cpu.getTargetTriple().isX86() && cpu.checkFeatures(row.features));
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
