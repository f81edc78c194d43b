#include "jit/frontend/frontend.hpp"
#include "jit/frontend/ir_reflection.hpp"
#include "jit/optimize/llvm_diagnostics.hpp"
#include "support/failure.hpp"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

using ModuleOrError = llvm::Expected<std::unique_ptr<llvm::Module>>;

/// The parser recurses on brackets without a limit of its own.
bool nestsTooDeeply(llvm::StringRef text) {
  unsigned depth = 0;
  for (std::size_t at = 0; at < text.size() && depth <= maxNesting; ++at) {
    const char character = text[at];
    if (character == '"' || character == ';')
      at = std::min(text.find_first_of(character == '"' ? "\"" : "\r\n", at + 1), text.size());
    else if (llvm::StringRef("([{<").contains(character))
      ++depth;
    else if (llvm::StringRef(")]}>").contains(character) && depth > 0)
      --depth;
  }
  return depth > maxNesting;
}

ModuleOrError parseText(llvm::StringRef source, const std::string &name, const std::string &layout,
                        llvm::LLVMContext &context, llvm::AsmParserContext &places) {
  if (nestsTooDeeply(source))
    return fail(ErrorCode::TooLarge, name + " nests brackets more than " + llvm::Twine(maxNesting) +
                                         " deep; flatten its types and constants");
  llvm::SourceMgr sources;
  // Warnings would otherwise go to standard error.
  sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  const unsigned buffer =
      sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source, name), {});
  auto module = std::make_unique<llvm::Module>(name, context);
  llvm::SMDiagnostic problem;
  llvm::LLParser parser(sources.getMemoryBuffer(buffer)->getBuffer(), sources, problem,
                        module.get(), nullptr, context, nullptr, &places);
  // Upgrading debug information runs the verifier, and aborts the process if the IR is invalid.
  if (parser.Run(/*UpgradeDebugInfo=*/false, [&](auto, auto) { return layout; }))
    return fail(ErrorCode::CompileError,
                name + " is not valid LLVM IR; correct the error above and try again",
                {toDiagnostic(problem)});
  return module;
}

ModuleOrError parseBitcode(llvm::StringRef source, const std::string &name,
                           const std::string &layout, llvm::LLVMContext &context) {
  const auto damaged = [&](llvm::Error error) {
    return fail(ErrorCode::CompileError,
                name + " is not bitcode that LLVM 22 can read (" + toString(std::move(error)) +
                    "); generate it again with LLVM 22 or older, or give the IR as text");
  };
  const llvm::ParserCallbacks callbacks([&](auto, auto) { return layout; });
  ModuleOrError module =
      llvm::getLazyBitcodeModule({source, name}, context, false, false, callbacks);
  if (!module)
    return damaged(module.takeError());
  // Finishing the read aborts the process if IR with debug information is invalid, so look first.
  for (llvm::Function &function : **module)
    if (llvm::Error error = function.materialize())
      return damaged(std::move(error));
  if (bool ignored = false; llvm::verifyModule(**module, nullptr, &ignored))
    return module;
  if (llvm::Error error = (*module)->materializeAll())
    return damaged(std::move(error));
  return module;
}

llvm::Error checkTriple(const llvm::Module &module, const std::string &name,
                        const llvm::Triple &wanted) {
  const llvm::Triple triple(module.getTargetTriple().normalize());
  const bool sameSystem = triple.isOSLinux() || triple.getOS() == llvm::Triple::UnknownOS;
  const bool sameCpu = triple.getArch() == wanted.getArch() && !triple.isX32() &&
                       triple.getEnvironment() != llvm::Triple::GNUILP32;
  // llvmlite writes "unknown-unknown-unknown" unless it is told otherwise.
  const bool unstated = triple.getArchName().empty() || triple.getArchName() == "unknown";
  if (sameSystem && (sameCpu || unstated))
    return llvm::Error::success();
  return fail(ErrorCode::CompileError,
              name + " is for the target " + module.getTargetTriple().str() + "; generate it for " +
                  wanted.getArchName() +
                  "-linux-gnu, set the option target, or remove its 'target triple' line if "
                  "the IR does not depend on the target");
}

llvm::Error verify(llvm::Module &module, const std::string &name,
                   const llvm::AsmParserContext &places) {
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  bool brokenDebugInfo = false;
  if (!llvm::verifyModule(module, &stream, &brokenDebugInfo)) {
    if (brokenDebugInfo ||
        llvm::getDebugMetadataVersionFromModule(module) != llvm::DEBUG_METADATA_VERSION)
      llvm::StripDebugInfo(module);
    return llvm::Error::success();
  }
  Diagnostic diagnostic;
  diagnostic.file = name;
  diagnostic.message = llvm::StringRef(problem).take_front(4096).rtrim();
  const auto culprit = llvm::find_if(module, [](const llvm::Function &function) {
    return !function.isDeclaration() && llvm::verifyFunction(function);
  });
  if (culprit != module.end()) {
    diagnostic.message.insert(0, "in @" + culprit->getName().str() + ": ");
    if (const auto place = places.getFunctionLocation(&*culprit))
      diagnostic.line = place->Start.Line + 1;
  }
  renderHeadline(diagnostic);
  return fail(ErrorCode::CompileError,
              name + " breaks a rule of LLVM IR; correct what is shown above and try again",
              {diagnostic});
}

/// Gives functions without debug information the lines of their text, or failing that a number for
/// each instruction. Block names do not survive the passes, and locations do.
void locateInstructions(llvm::Module &module, const Settings &settings,
                        const llvm::AsmParserContext &places) {
  llvm::DIBuilder builder(module);
  llvm::DIFile *file = builder.createFile(settings.sourceName, "");
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C11, file, "", true, "", 0, "",
                            settings.debugTool == DebugTool::None
                                ? llvm::DICompileUnit::NoDebug
                                : llvm::DICompileUnit::LineTablesOnly);
  llvm::DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  unsigned line = 0;
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.getSubprogram())
      continue;
    llvm::stripDebugInfo(function);
    llvm::DISubprogram *scope =
        builder.createFunction(file, function.getName(), "", file, 0, type, 0,
                               llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      const auto place = places.getInstructionLocation(&instruction);
      line = place ? place->Start.Line + 1 : line + 1;
      const unsigned column = place ? place->Start.Col + 1 : 0;
      instruction.setDebugLoc(llvm::DILocation::get(module.getContext(), line, column, scope));
    }
  }
  builder.finalize();
  module.setModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

} // namespace

llvm::Expected<Translation> translateIr(llvm::StringRef source, const Settings &settings,
                                        const llvm::TargetMachine &machine,
                                        llvm::LLVMContext &context) {
  const std::string &name = settings.sourceName;
  const std::string layout = machine.createDataLayout().getStringRepresentation();
  const bool isBitcode = llvm::identify_magic(source) == llvm::file_magic::bitcode;
  llvm::AsmParserContext places;
  ModuleOrError module = isBitcode ? parseBitcode(source, name, layout, context)
                                   : parseText(source, name, layout, context, places);
  if (!module)
    return module.takeError();
  if (llvm::Error error = checkTriple(**module, name, machine.getTargetTriple()))
    return error;
  (*module)->setTargetTriple(machine.getTargetTriple());
  (*module)->setDataLayout(layout);
  if (llvm::Error error = verify(**module, name, places))
    return error;

  Translation translation;
  translation.fromIr = true;
  translation.hasLines = !isBitcode || !(*module)->debug_compile_units().empty();
  translation.module = std::move(*module);
  locateInstructions(*translation.module, settings, places);
  for (llvm::Function &function : translation.module->getFunctionDefs()) {
    if (function.isDiscardableIfUnused() &&
        llvm::is_contained(settings.kernels, function.getName()))
      function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (function.hasName() && !function.isDiscardableIfUnused())
      translation.kernels.push_back(reflectKernel(function));
  }
  return translation;
}

} // namespace lanewise::jit
