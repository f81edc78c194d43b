#include "vectorize/target/workarounds.hpp"

#include "vectorize/target/mask_extensions.hpp"
#include "vectorize/target/one_lane_stores.hpp"
#include "vectorize/target/sign_masks.hpp"
#include "vectorize/target/wide_masked_loads.hpp"

#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace lanewise::vectorize {

void protectBackEnd() {
  static const RegisterTargetPassConfigCallback registration(
      [](TargetMachine &machine, PassManagerBase &passes, TargetPassConfig *backEnd) {
        if (!machine.getTargetTriple().isX86())
          return;
        passes.add(createOneLaneStoresPass());
        passes.add(createWideMaskedLoadsPass(machine));
        backEnd->insertPass(&FinalizeISelID, createMaskExtensionsPass());
        backEnd->insertPass(&PatchableFunctionID, createSignMasksPass());
      });
}

} // namespace lanewise::vectorize
