// A function, and a copy of it that some passes have worked on.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace lanewise::property {

enum class Pass : std::uint8_t { Slp, Negate, Shuffle };

class Subject {
public:
  /// Throws if the text is not valid IR, or if a pass makes IR that is not.
  Subject(const std::string &text, llvm::ArrayRef<Pass> passes, llvm::StringRef cpu);

  const llvm::Function &before() const { return *before_->begin(); }
  const llvm::Function &after() const { return *after_->begin(); }
  /// Whether a pass says that it has changed something.
  bool isRewritten() const { return isRewritten_; }
  /// The modelled cost of the copy, less that of the original. Loops count once.
  double addedCost() const { return addedCost_; }

private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> before_;
  std::unique_ptr<llvm::Module> after_;
  bool isRewritten_ = false;
  double addedCost_ = 0;
};

std::string textOf(const llvm::Function &function);

} // namespace lanewise::property
