#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/CodeGen.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>

namespace llvm {
class AssumptionCacheTracker;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// LLVM's code generator, set up for one machine and one kind of file. Setting it up takes a tenth
/// as long as running it on a kernel, so it may serve one module after another.
class BackEnd {
public:
  static llvm::Expected<std::unique_ptr<BackEnd>> create(llvm::TargetMachine &machine,
                                                         llvm::CodeGenFileType type, bool isQuick);
  BackEnd(const BackEnd &) = delete;
  BackEnd &operator=(const BackEnd &) = delete;
  ~BackEnd() = default;

  llvm::SmallVector<char, 0> run(llvm::Module &module);

private:
  BackEnd(llvm::TargetMachine &machine, bool isQuick) : machine_(machine), isQuick_(isQuick) {}

  /// A machine serves both kinds in turn, and its passes read their level from it.
  void setLevel() const;

  llvm::TargetMachine &machine_;
  bool isQuick_;
  llvm::SmallVector<char, 0> code_;
  llvm::raw_svector_ostream stream_{code_};
  llvm::legacy::PassManager passes_;
  llvm::AssumptionCacheTracker *assumptions_ = nullptr;
};

} // namespace lanewise::jit
