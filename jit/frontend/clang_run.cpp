#include "jit/frontend/clang_run.hpp"

#include "jit/frontend/builtin_headers.hpp"
#include "jit/frontend/standard_headers.hpp"
#include "support/failure.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

std::string ownFile(const char *name) { return std::string(ownFolder) + "/" + name; }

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

/// A static function costs nothing until it is used, and is no kernel.
class PreludeLocalizer final : public clang::ASTConsumer {
public:
  explicit PreludeLocalizer(const clang::SourceManager &sources) : sources_(sources) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group)
      forEachDefinition(*declaration, [&](clang::FunctionDecl &function) {
        if (function.isCXXClassMember() || function.isTemplateInstantiation() ||
            !isInPrelude(function.getLocation()))
          return;
        for (clang::FunctionDecl *each : function.redecls()) {
          each->setStorageClass(clang::SC_Static);
          each->invalidateCachedLinkage();
        }
      });
    return true;
  }

private:
  /// The files that it includes count, apart from the system's.
  [[nodiscard]] bool isInPrelude(clang::SourceLocation place) const {
    if (sources_.isInSystemHeader(place))
      return false;
    for (place = sources_.getExpansionLoc(place); place.isValid();
         place = sources_.getIncludeLoc(sources_.getFileID(place)))
      if (sources_.getFilename(place).starts_with(ownFolder))
        return true;
    return false;
  }

  const clang::SourceManager &sources_;
};

class Action final : public clang::ASTFrontendAction {
public:
  Action(const ClangTask &task, bool parsesPrelude, ClangOutcome &outcome)
      : task_(task), parsesPrelude_(parsesPrelude), outcome_(outcome) {}

  clang::TranslationUnitKind getTranslationUnitKind() override {
    return task_.isPrefix ? clang::TU_Prefix : clang::TU_Complete;
  }

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(outcome_.readsClock));
    if (!parsesPrelude_)
      return task_.begin(compiler);
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<PreludeLocalizer>(compiler.getSourceManager()));
    consumers.push_back(task_.begin(compiler));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (!getCompilerInstance().getDiagnostics().hasErrorOccurred())
      task_.end(getCompilerInstance());
  }

private:
  const ClangTask &task_;
  bool parsesPrelude_;
  ClangOutcome &outcome_;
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

  const bool isCpp = settings.language == Language::Cpp;
  add(isCpp ? "-std=gnu++20" : "-std=gnu17");
  if (!settings.standard.empty() && llvm::StringRef(settings.standard).contains("++") == isCpp)
    add("-std=" + settings.standard);
  if (settings.wrapsSigned)
    add("-fwrapv");
  if (!settings.strictAliasing)
    add("-relaxed-aliasing");
  add("-fgnuc-version=4.2.1", "-fopenmp-simd", "-O3", "-ffp-contract=on");
  add("-mrelocation-model", "pic", "-pic-level", "2", "-mframe-pointer=none");
  add("-ferror-limit", "10", "-fbracket-depth", std::to_string(maxNesting));
  add("-fdebug-compilation-dir=.");
  for (const std::string &path : settings.systemPaths)
    add("-isystem", path);
  if (isCpp) {
    // A parameter states its extent as in C.
    add("-fcxx-exceptions", "-fexceptions", "-fpch-instantiate-templates",
        "-Wno-vla-cxx-extension");
    add("-internal-isystem", builtinCppFolder);
    for (const std::string &folder : cppHeaderFolders(settings.architecture))
      add("-internal-isystem", folder);
  }
  add("-internal-isystem", builtinHeaderFolder);
  if (!isForeign)
    add("-internal-isystem", "/usr/local/include");
  for (const char *folder : systemHeaderFolders(settings.architecture))
    add("-internal-externc-isystem", folder);
  for (const std::string &define : settings.defines)
    add("-D", define);
  for (const std::string &path : settings.includePaths)
    add("-I", path);
  add("-x", isCpp ? "c++" : "c");
  return arguments;
}

/// Has the compile start with the preamble, or else with the prelude. Returns the files of those.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> addOpening(const Settings &settings,
                                                           clang::PreprocessorOptions &options) {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](const char *name, std::unique_ptr<llvm::MemoryBuffer> bytes) {
    files->addFile(ownFile(name), /*ModificationTime=*/0, std::move(bytes));
    return ownFile(name);
  };
  if (!settings.preamble.empty()) {
    options.ImplicitPCHInclude =
        add("preamble", llvm::MemoryBuffer::getMemBuffer(settings.preamble, "",
                                                         /*RequiresNullTerminator=*/false));
    // Whoever keeps it has checked the options and the files.
    options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
    // It has the predefined macros too.
    options.UsePredefines = false;
  }
  if (!settings.prelude.empty()) {
    const std::string path =
        add("prelude",
            llvm::MemoryBuffer::getMemBufferCopy("#line 1 \"<prelude>\"\n" + settings.prelude));
    if (settings.preamble.empty())
      options.Includes.push_back(path);
  }
  llvm::append_range(options.Includes, settings.forcedIncludes);
  return files;
}

} // namespace

void forEachDefinition(clang::Decl &declaration,
                       llvm::function_ref<void(clang::FunctionDecl &)> visit) {
  if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (function->doesThisDeclarationHaveABody() && !function->isTemplated() &&
        !function->isImplicit())
      visit(*function);
  } else if (llvm::isa<clang::TranslationUnitDecl, clang::NamespaceDecl, clang::LinkageSpecDecl,
                       clang::CXXRecordDecl>(declaration)) {
    for (clang::Decl *member : llvm::cast<clang::DeclContext>(declaration).noload_decls())
      if (!member->isFromASTFile())
        forEachDefinition(*member, visit);
  }
}

llvm::Expected<ClangOutcome> runClang(llvm::StringRef source, const Settings &settings,
                                      const llvm::TargetMachine &machine, const ClangTask &task) {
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
  const auto language =
      settings.language == Language::Cpp ? clang::Language::CXX : clang::Language::C;
  invocation->getFrontendOpts().Inputs = {{name, clang::InputKind(language)}};
  clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
  preprocessor.addRemappedFile(name, buffer.get());
  preprocessor.RetainRemappedFileBuffers = true;
  preprocessor.DisablePragmaDebugCrash = true;
  invocation->getCodeGenOpts().setDebugInfo(settings.debugTool == DebugTool::None
                                                ? llvm::codegenoptions::LocTrackingOnly
                                                : llvm::codegenoptions::DebugLineTablesOnly);
  invocation->getCodeGenOpts().MainFileName = name;

  ClangOutcome outcome;
  DiagnosticRecorder recorder(invocation->getDiagnosticOpts(), outcome.diagnostics);
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem(
      withBuiltinHeaders(settings.files ? settings.files : llvm::vfs::getRealFileSystem(),
                         addOpening(settings, preprocessor)));
  compiler.createDiagnostics(&recorder, /*ShouldOwnClient=*/false);
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  Action action(task, settings.preamble.empty() && !settings.prelude.empty(), outcome);
  if (!compiler.ExecuteAction(action))
    return fail(ErrorCode::CompileError,
                name + " does not compile; correct the first error above and try again",
                std::move(outcome.diagnostics));
  return outcome;
}

} // namespace lanewise::jit
