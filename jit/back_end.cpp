#include "jit/back_end.hpp"

#include "support/failure.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {

llvm::Expected<std::unique_ptr<BackEnd>> BackEnd::create(llvm::TargetMachine &machine,
                                                         llvm::CodeGenFileType type) {
  vectorize::protectBackEnd();
  std::unique_ptr<BackEnd> self(new BackEnd);
  self->assumptions_ = new llvm::AssumptionCacheTracker;
  self->passes_.add(self->assumptions_);
  self->passes_.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(self->passes_, self->stream_, nullptr, type))
    return fail(ErrorCode::InternalError, "this build of LLVM cannot emit code for the target");
  return self;
}

llvm::SmallVector<char, 0> BackEnd::run(llvm::Module &module) {
  passes_.run(module);
  // It would hear of the module's end, by when another thread may have it.
  assumptions_->releaseMemory();
  return std::exchange(code_, {});
}

} // namespace lanewise::jit
