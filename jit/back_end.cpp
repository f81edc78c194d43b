#include "jit/back_end.hpp"

#include "jit/idle_operands.hpp"
#include "support/failure.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

/// LLVM tells its listeners of every back end in the process, the host's too.
thread_local const llvm::legacy::PassManagerBase *beingBuilt = nullptr;

void adjustX86Passes() {
  static const llvm::RegisterTargetPassConfigCallback registration(
      [](llvm::TargetMachine &machine, llvm::legacy::PassManagerBase &passes,
         llvm::TargetPassConfig *config) {
        if (&passes != beingBuilt || !machine.getTargetTriple().isX86())
          return;
        // An x86 core reorders instructions by itself, so a second scheduling only takes time.
        config->disablePass(&llvm::PostRASchedulerID);
        config->insertPass(&llvm::ExpandPostRAPseudosID, createIdleOperandsPass());
      });
}

} // namespace

llvm::Expected<std::unique_ptr<BackEnd>> BackEnd::create(llvm::TargetMachine &machine,
                                                         llvm::CodeGenFileType type, bool isQuick) {
  vectorize::protectBackEnd();
  adjustX86Passes();
  std::unique_ptr<BackEnd> self(new BackEnd(machine, isQuick));
  self->setLevel();
  self->assumptions_ = new llvm::AssumptionCacheTracker;
  self->passes_.add(self->assumptions_);
  self->passes_.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  const llvm::SaveAndRestore<const llvm::legacy::PassManagerBase *> building(beingBuilt,
                                                                             &self->passes_);
  if (machine.addPassesToEmitFile(self->passes_, self->stream_, nullptr, type))
    return fail(ErrorCode::InternalError, "this build of LLVM cannot emit code for the target");
  return self;
}

void BackEnd::setLevel() const {
  // The lowest level would save another millisecond, and keep every variable in memory.
  machine_.setOptLevel(isQuick_ ? llvm::CodeGenOptLevel::Less : llvm::CodeGenOptLevel::Aggressive);
  machine_.setFastISel(isQuick_);
}

llvm::SmallVector<char, 0> BackEnd::run(llvm::Module &module) {
  setLevel();
  passes_.run(module);
  // It would hear of the module's end, by when another thread may have it.
  assumptions_->releaseMemory();
  return std::exchange(code_, {});
}

} // namespace lanewise::jit
