// One module's way from source to machine code.
#pragma once

#include "jit/frontend/frontend.hpp"
#include "jit/optimize/llvm_diagnostics.hpp"
#include "jit/target.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/Support/CodeGen.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>

namespace lanewise::jit {

/// What the full build of a tiered module starts from.
struct Sequel {
  Settings settings;
  /// Its module is in `bitcode`, since the quick build keeps the context.
  Translation translation;
  std::string bitcode;
  bool sharesState = false;
};

/// Holds what the phases share, and builds the report. The JIT's layers call `optimize` and
/// `generate` when they load the module; to emit code, a caller does so itself.
class Compilation {
public:
  /// Runs the front end. Each compilation has a context and a machine to itself, so any number may
  /// run at once.
  static llvm::Expected<std::unique_ptr<Compilation>> start(llvm::StringRef source,
                                                            Settings settings);
  static llvm::Expected<std::unique_ptr<Compilation>> resume(Sequel sequel);
  ~Compilation();

  /// Ahead of `optimize`, makes this the quick build of two. Nothing if the module can have only
  /// one.
  std::optional<Sequel> splitTiers();

  /// Unless the IR is to be read, the passes save the time that it takes to name their values.
  llvm::Error optimize(bool namesValues = true);
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> generate(llvm::CodeGenFileType type);
  /// In place of `generate`: the IR as text, for another program to generate code from.
  std::string exportIr();

  /// Hands the IR to a new owner, which must keep it alive until `generate` has returned.
  std::pair<std::unique_ptr<llvm::Module>, std::unique_ptr<llvm::LLVMContext>> releaseIr();

  [[nodiscard]] const llvm::Module &module() const { return *module_; }
  [[nodiscard]] const llvm::TargetMachine &machine() const { return *machine_->target; }
  /// `optimize` compiles each kernel for the constants that it has by then.
  std::vector<Kernel> &kernels() { return translation_.kernels; }
  /// After `generate`, the symbols of others that no constructor or destructor can reach.
  std::vector<std::string> &optionalImports() { return optionalImports_; }
  /// Whether inline assembly may read a file, which no file system of the settings would see.
  [[nodiscard]] bool assemblyReadsFiles() const;
  [[nodiscard]] bool readsClock() const { return translation_.readsClock; }
  Report &report() { return report_; }

private:
  explicit Compilation(Settings settings);

  static llvm::Expected<std::unique_ptr<Compilation>>
  create(Settings settings, llvm::function_ref<llvm::Expected<Translation>(Compilation &)> read);

  void noteImports();
  void avoidFaults(vectorize::Destination destination);
  /// Moves LLVM's diagnostics to the report, and fails if one is an error.
  llvm::Error collectDiagnostics();

  Settings settings_;
  LlvmMessages messages_;
  std::shared_ptr<Machine> machine_;
  std::unique_ptr<llvm::LLVMContext> context_;
  Translation translation_;
  llvm::Module *module_ = nullptr;
  Report report_;
  std::vector<std::string> optionalImports_;
  bool borrowsState_ = false;
};

} // namespace lanewise::jit
