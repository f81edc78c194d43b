#include "jit/frontend/builtin_headers.hpp"
#include "jit/frontend/c_reflection.hpp"
#include "jit/frontend/frontend.hpp"
#include "jit/frontend/standard_headers.hpp"
#include "support/failure.hpp"

#include <clang/AST/Decl.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

/// Keeps each diagnostic both as data and as Clang would print it.
class DiagnosticRecorder final : public clang::DiagnosticConsumer {
public:
  DiagnosticRecorder(clang::DiagnosticOptions &options, std::vector<Diagnostic> &diagnostics)
      : printer_(stream_, options), diagnostics_(diagnostics) {}

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override {
    printer_.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer_.EndSourceFile(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    printer_.HandleDiagnostic(level, info);

    Diagnostic &diagnostic = diagnostics_.emplace_back();
    if (level < clang::DiagnosticsEngine::Error)
      diagnostic.severity =
          level == clang::DiagnosticsEngine::Warning ? Severity::Warning : Severity::Note;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    diagnostic.message = message.str();
    diagnostic.rendered = std::exchange(rendered_, {});
    if (!info.hasSourceManager())
      return;
    const clang::PresumedLoc place = info.getSourceManager().getPresumedLoc(info.getLocation());
    if (place.isValid()) {
      diagnostic.file = place.getFilename();
      diagnostic.line = place.getLine();
      diagnostic.column = place.getColumn();
    }
  }

private:
  std::string rendered_;
  llvm::raw_string_ostream stream_{rendered_};
  clang::TextDiagnosticPrinter printer_;
  std::vector<Diagnostic> &diagnostics_;
};

/// Sees each macro as it is expanded, whether its name was written, defined or pasted together.
class ClockWatcher final : public clang::PPCallbacks {
public:
  explicit ClockWatcher(bool &readsClock) : readsClock_(readsClock) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &macro,
                    clang::SourceRange /*range*/, const clang::MacroArgs * /*arguments*/) override {
    readsClock_ |= macro.getMacroInfo()->isBuiltinMacro() &&
                   llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                                      name.getIdentifierInfo()->getName());
  }

private:
  bool &readsClock_;
};

/// Generates IR without Clang's back end, and reflects on the syntax tree while it still exists.
class TranslateAction final : public clang::ASTFrontendAction {
public:
  TranslateAction(llvm::LLVMContext &context, Translation &translation)
      : context_(context), translation_(translation) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<ClockWatcher>(translation_.readsClock));
    auto generator = clang::CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override {
    const clang::CompilerInstance &compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred() || !generator_->GetModule())
      return;
    for (const clang::Decl *declaration :
         compiler.getASTContext().getTranslationUnitDecl()->decls()) {
      const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function && function->doesThisDeclarationHaveABody() &&
          !compiler.getSourceManager().isInSystemHeader(function->getLocation()))
        reflect(*function);
    }
    // Locks and barriers are dropped, and any loop might reach one.
    for (LoopStatement &statement : translation_.statements)
      statement.isIndependent &= !synchronizes_;
    translation_.module = generator_->ReleaseModule();
  }

private:
  bool synchronizes_ = false;

  void reflect(const clang::FunctionDecl &function) {
    llvm::append_range(translation_.statements, loopStatements(function, synchronizes_));
    const llvm::StringRef symbol = generator_->GetMangledName(clang::GlobalDecl(&function));
    const llvm::Function *code = generator_->GetModule()->getFunction(symbol);
    if (code && !code->isDeclaration() && !code->isDiscardableIfUnused()) {
      translation_.kernels.push_back(reflectKernel(function));
      translation_.kernels.back().symbol = symbol;
    }
  }

  llvm::LLVMContext &context_;
  Translation &translation_;
  clang::CodeGenerator *generator_ = nullptr;
};

/// The arguments of `clang -cc1`. The driver is left out: it probes the disk for a GCC to link
/// with.
std::vector<std::string> compilerArguments(const Settings &settings,
                                           const llvm::TargetMachine &machine) {
  std::vector<std::string> arguments;
  const auto add = [&](auto &&...words) { (arguments.emplace_back(words), ...); };

  add("-triple", machine.getTargetTriple().str(), "-target-cpu", machine.getTargetCPU());

  const bool isForeign = settings.architecture == Architecture::AArch64;
  if (isForeign)
    add("-target-abi", "aapcs");
  if (isForeign && !settings.pipeline.portable)
    add("-fno-signed-char");
  // Otherwise only a CPU with half-precision arithmetic rounds each step.
  if (settings.pipeline.portable)
    add("-ffloat16-excess-precision=none", "-fbfloat16-excess-precision=none");

  add("-std=gnu17", "-fgnuc-version=4.2.1", "-fopenmp-simd", "-O3", "-ffp-contract=on");
  add("-mrelocation-model", "pic", "-pic-level", "2", "-mframe-pointer=none");
  add("-ferror-limit", "10", "-fbracket-depth", std::to_string(maxNesting));
  add("-fdebug-compilation-dir=.");
  add("-internal-isystem", builtinHeaderFolder);
  if (!isForeign)
    add("-internal-isystem", "/usr/local/include");
  for (const char *folder : systemHeaderFolders(settings.architecture))
    add("-internal-externc-isystem", folder);
  for (const std::string &define : settings.defines)
    add("-D", define);
  for (const std::string &path : settings.includePaths)
    add("-I", path);
  add("-x", "c");
  return arguments;
}

} // namespace

llvm::Expected<Translation> translateC(llvm::StringRef source, const Settings &settings,
                                       const llvm::TargetMachine &machine,
                                       llvm::LLVMContext &context) {
  const std::vector<std::string> arguments = compilerArguments(settings, machine);
  const auto pointers =
      llvm::map_to_vector(arguments, [](const std::string &word) { return word.c_str(); });
  const auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions defaults;
  clang::DiagnosticsEngine silent(clang::DiagnosticIDs::create(), defaults,
                                  new clang::IgnoringDiagConsumer);
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, silent))
    return fail(ErrorCode::BadOption, "Clang refused the options; check define and include");

  // As arguments, a hundred features would take longer to parse than all the rest.
  for (const llvm::StringRef feature : llvm::split(machine.getTargetFeatureString(), ','))
    if (!feature.empty())
      invocation->getTargetOpts().FeaturesAsWritten.emplace_back(feature);

  // A remapped file, unlike a bare buffer, has a folder in which to look for its headers.
  const auto buffer = llvm::MemoryBuffer::getMemBufferCopy(source, settings.sourceName);
  const std::string name = settings.sourceName == "-" ? "<stdin>" : settings.sourceName;
  invocation->getFrontendOpts().Inputs = {{name, clang::InputKind(clang::Language::C)}};
  invocation->getPreprocessorOpts().addRemappedFile(name, buffer.get());
  invocation->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  invocation->getCodeGenOpts().setDebugInfo(settings.debugTool == DebugTool::None
                                                ? llvm::codegenoptions::LocTrackingOnly
                                                : llvm::codegenoptions::DebugLineTablesOnly);
  invocation->getCodeGenOpts().MainFileName = name;

  Translation translation;
  DiagnosticRecorder recorder(invocation->getDiagnosticOpts(), translation.diagnostics);
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem(
      withBuiltinHeaders(settings.files ? settings.files : llvm::vfs::getRealFileSystem()));
  compiler.createDiagnostics(&recorder, /*ShouldOwnClient=*/false);
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  TranslateAction action(context, translation);
  if (!compiler.ExecuteAction(action) || !translation.module)
    return fail(ErrorCode::CompileError,
                name + " does not compile; correct the first error above and try again",
                std::move(translation.diagnostics));

  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (llvm::verifyModule(*translation.module, &stream))
    return fail(ErrorCode::CompileError, "Clang made invalid IR from " + name +
                                             "; rewrite the construct behind this:\n" + problem);
  return translation;
}

} // namespace lanewise::jit
