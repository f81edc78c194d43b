#include "vectorize/target/target_description.hpp"

#include <llvm/IR/Function.h>
#include <llvm/MC/MCSubtargetInfo.h>

namespace lanewise::vectorize {

TargetDescription TargetDescription::of(const llvm::MCSubtargetInfo &cpu) {
  TargetDescription target;
  target.model = &CpuModel::of(cpu);
  if (cpu.getTargetTriple().isAArch64()) {
    target.neon = target.byteShuffle = target.blends = target.bitCount = true;
    target.vectorRegisters = 32;
    target.mixedDotProduct = cpu.checkFeatures("+i8mm");
    target.likeDotProduct = cpu.checkFeatures("+dotprod");
    target.convertsHalves = true;
    target.computesHalves = cpu.checkFeatures("+fullfp16");
    return target;
  }
  target.byteShuffle = cpu.checkFeatures("+ssse3");
  target.blends = cpu.checkFeatures("+sse4.1");
  target.avx = cpu.checkFeatures("+avx");
  target.avx2 = cpu.checkFeatures("+avx2");
  target.convertsHalves = cpu.checkFeatures("+f16c");
  target.computesHalves = cpu.checkFeatures("+avx512fp16");
  target.maskRegisters = cpu.checkFeatures("+avx512f,+avx512bw,+avx512dq,+avx512vl");
  if (target.maskRegisters) {
    target.vectorBits = 512;
    target.vectorRegisters = 32;
    target.bytePermute = cpu.checkFeatures("+avx512vbmi");
    target.byteCompress = cpu.checkFeatures("+avx512vbmi2");
    target.mixedDotProduct = cpu.checkFeatures("+avx512vnni");
    target.bitCount = cpu.checkFeatures("+avx512vpopcntdq");
  } else if (target.avx2) {
    target.vectorBits = 256;
  }
  return target;
}

void TargetDescription::allowFullWidth(llvm::Function &function) const {
  function.addFnAttr("prefer-vector-width", std::to_string(vectorBits));
  function.removeFnAttr("min-legal-vector-width");
  // Without these, the back end takes an AVX2 gather apart even where the plan has chosen one, and
  // spends two shuffles where one permute would do.
  const llvm::StringRef features = function.getFnAttribute("target-features").getValueAsString();
  const llvm::StringRef wanted =
      maskRegisters ? "+fast-variable-crosslane-shuffle" : "+fast-gather";
  if (avx2 && !features.contains(wanted))
    function.addFnAttr("target-features",
                       (features + (features.empty() ? "" : ",") + wanted).str());
}

} // namespace lanewise::vectorize
