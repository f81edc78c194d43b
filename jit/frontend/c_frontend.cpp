#include "jit/frontend/c_reflection.hpp"
#include "jit/frontend/clang_run.hpp"
#include "jit/frontend/frontend.hpp"
#include "jit/frontend/library_loops.hpp"
#include "jit/frontend/preamble.hpp"
#include "support/failure.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Verifier.h>

#include <llvm/ADT/StringExtras.h>
#include <set>

namespace lanewise::jit {
namespace {

using clang::FunctionDecl;

/// Generates IR without Clang's back end, and reflects on the syntax tree while it still exists.
class Translator {
public:
  Translator(const Settings &settings, llvm::LLVMContext &context, Translation &translation)
      : settings_(settings), context_(context), translation_(translation) {}

  std::unique_ptr<clang::ASTConsumer> begin(clang::CompilerInstance &compiler) {
    auto generator =
        clang::CreateLLVMCodeGen(compiler, compiler.getCodeGenOpts().MainFileName, context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<Requester>(*this));
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void end(clang::CompilerInstance &compiler) {
    llvm::Module &module = *generator_->GetModule();
    const clang::SourceManager &sources = compiler.getSourceManager();
    llvm::SmallPtrSet<llvm::Function *, 16> library;
    for (llvm::Function &code : module.getFunctionDefs()) {
      const auto *declared =
          llvm::dyn_cast_or_null<FunctionDecl>(generator_->GetDeclForMangledName(code.getName()));
      const FunctionDecl *function = declared ? declared->getDefinition() : nullptr;
      if (function && sources.isInSystemHeader(function->getLocation()))
        library.insert(&code);
      else if (function)
        reflect(*function, code);
    }
    // The user may wonder about a loop that nothing calls, unless it is one of a header's many.
    for (const FunctionDecl *function : written_)
      if (sources.isWrittenInMainFile(sources.getExpansionLoc(function->getLocation())))
        addLoops(*function);
    // Locks and barriers are dropped, and any loop might reach one.
    for (LoopStatement &statement : translation_.statements)
      statement.isIndependent &= !synchronizes_;

    std::ranges::sort(kernels_, [&](const auto &a, const auto &b) {
      // The instances of a template share its place.
      if (a.first->getLocation() == b.first->getLocation())
        return a.second->getName() < b.second->getName();
      return sources.isBeforeInTranslationUnit(a.first->getLocation(), b.first->getLocation());
    });
    for (const auto &[function, code] : kernels_) {
      if (code->isDiscardableIfUnused())
        makeExternal(*code);
      translation_.kernels.push_back(reflectKernel(*function));
      translation_.kernels.back().symbol = code->getName();
    }
    translation_.module = generator_->ReleaseModule();
    placeLibraryLoops(*translation_.module, library);
  }

private:
  /// Sees the whole tree just before the generator finishes, and asks it for the functions that
  /// are named as kernels, which it would leave out if they are static and unused.
  class Requester final : public clang::ASTConsumer {
  public:
    explicit Requester(Translator &owner) : owner_(owner) {}

    void HandleTranslationUnit(clang::ASTContext &ast) override {
      if (ast.getDiagnostics().hasErrorOccurred())
        return;
      forEachDefinition(*ast.getTranslationUnitDecl(), [&](FunctionDecl &function) {
        if (ast.getSourceManager().isInSystemHeader(function.getLocation()))
          return;
        owner_.written_.push_back(&function);
        if (owner_.isNamed(function))
          owner_.generator_->GetAddrOfGlobal(&function, /*isForDefinition=*/false);
      });
    }

  private:
    Translator &owner_;
  };

  [[nodiscard]] bool isNamed(const FunctionDecl &function) const {
    return !function.isCXXClassMember() && llvm::any_of(settings_.kernels, [&](const auto &name) {
      return name == nameOf(function) || name == scopeOf(function) + nameOf(function);
    });
  }

  void reflect(const FunctionDecl &function, llvm::Function &code) {
    // Loops find their statements by this name, and Clang calls every lambda "operator()".
    constexpr unsigned nameOperand = 2;
    if (llvm::DISubprogram *scope = code.getSubprogram())
      scope->replaceOperandWith(nameOperand, llvm::MDString::get(context_, nameOf(function)));
    addLoops(function);
    if (isNamed(function) || (!code.isDiscardableIfUnused() && !function.isCXXClassMember()))
      kernels_.emplace_back(&function, &code);
  }

  /// Among several sources, it needs a symbol that no other can define or call.
  void makeExternal(llvm::Function &code) const {
    if (!settings_.moreSources.empty())
      code.setName(code.getName() + "." + llvm::utohexstr(hashOfName(settings_.sourceName)));
    code.setLinkage(llvm::GlobalValue::ExternalLinkage);
    code.setComdat(nullptr);
  }

  /// A constructor or a generic lambda has several copies, which share their verdicts.
  void addLoops(const FunctionDecl &function) {
    if (seen_.emplace(function.getLocation(), nameOf(function)).second)
      llvm::append_range(translation_.statements, loopStatements(function, synchronizes_));
  }

  const Settings &settings_;
  llvm::LLVMContext &context_;
  Translation &translation_;
  clang::CodeGenerator *generator_ = nullptr;
  std::vector<const FunctionDecl *> written_;
  std::vector<std::pair<const FunctionDecl *, llvm::Function *>> kernels_;
  std::set<std::pair<clang::SourceLocation, std::string>> seen_;
  bool synchronizes_ = false;
};

} // namespace

llvm::Expected<Translation> translateC(llvm::StringRef source, const Settings &settings,
                                       const llvm::TargetMachine &machine,
                                       llvm::LLVMContext &context) {
  Translation translation;
  Translator translator(settings, context, translation);
  llvm::Expected<ClangOutcome> outcome =
      runClang(settings.preamble.empty() ? source.str() : splitOpening(source, settings).rest,
               settings, machine,
               {.begin = std::bind_front(&Translator::begin, &translator),
                .end = std::bind_front(&Translator::end, &translator)});
  if (!outcome)
    return outcome.takeError();
  translation.diagnostics = std::move(outcome->diagnostics);
  translation.readsClock = outcome->readsClock;

  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (llvm::verifyModule(*translation.module, &stream))
    return fail(ErrorCode::CompileError, "Clang made invalid IR from " + settings.sourceName +
                                             "; rewrite the construct behind this:\n" + problem);
  return translation;
}

} // namespace lanewise::jit
