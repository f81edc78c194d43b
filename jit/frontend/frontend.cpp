#include "jit/frontend/frontend.hpp"

#include "jit/frontend/admission.hpp"
#include "jit/frontend/c_runtime.hpp"
#include "jit/frontend/language.hpp"
#include "jit/frontend/reach.hpp"
#include "support/failure.hpp"
#include "support/plain_text.hpp"
#include "support/suggestion.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace lanewise::jit {
namespace {

llvm::Expected<Translation> translateOne(llvm::StringRef source, Settings settings,
                                         const llvm::TargetMachine &machine,
                                         llvm::LLVMContext &context) {
  if (source.size() > maxSourceBytes)
    return fail(ErrorCode::TooLarge, settings.sourceName + " is larger than the limit of " +
                                         llvm::Twine(maxSourceBytes >> 20) +
                                         " MiB; split it, or pass its data as arguments");

  const std::string text = plainText(source);
  source = text;
  if (source.contains('\0') && llvm::identify_magic(source) != llvm::file_magic::bitcode)
    return fail(ErrorCode::CompileError,
                settings.sourceName + " has a null byte at offset " +
                    llvm::Twine(source.find('\0')) +
                    ", so it is not source text; give C or LLVM IR in UTF-8, or bitcode");
  settings.language = languageOf(source, settings);
  return settings.language == Language::Ir ? translateIr(source, settings, machine, context)
                                           : translateC(source, settings, machine, context);
}

llvm::Error join(Translation &whole, Translation part, const std::string &name) {
  if (whole.fromIr || part.fromIr)
    return fail(ErrorCode::CompileError,
                "cannot join " + name +
                    ", since only C and C++ can be several sources; join IR "
                    "with llvm-link first");
  for (const llvm::GlobalValue &value : part.module->global_values())
    if (const llvm::GlobalValue *other = whole.module->getNamedValue(value.getName());
        other && other->hasExternalLinkage() && !other->isDeclaration() &&
        value.hasExternalLinkage() && !value.isDeclaration())
      return fail(ErrorCode::CompileError, name + " defines '" + llvm::demangle(value.getName()) +
                                               "', and so does an earlier source; make one static");
  if (llvm::Linker::linkModules(*whole.module, std::move(part.module)))
    return fail(ErrorCode::CompileError,
                "cannot join " + name + " to the other sources; make their declarations agree");
  // A weak definition may have given way to another.
  for (Kernel &kernel : part.kernels)
    if (!llvm::is_contained(llvm::map_range(whole.kernels, std::mem_fn(&Kernel::symbol)),
                            kernel.symbol))
      whole.kernels.push_back(std::move(kernel));
  llvm::append_range(whole.diagnostics, part.diagnostics);
  llvm::append_range(whole.statements, part.statements);
  whole.readsClock |= part.readsClock;
  return llvm::Error::success();
}

llvm::Expected<Translation> translateAll(llvm::StringRef source, const Settings &settings,
                                         const llvm::TargetMachine &machine,
                                         llvm::LLVMContext &context) {
  llvm::Expected<Translation> whole = translateOne(source, settings, machine, context);
  if (!whole)
    return whole;
  for (const std::string &path : settings.moreSources) {
    const auto file =
        (settings.files ? *settings.files : *llvm::vfs::getRealFileSystem()).getBufferForFile(path);
    if (!file)
      return fail(ErrorCode::FileError, "cannot read '" + path + "': " + file.getError().message() +
                                            "; check the name of the source");
    Settings own = settings;
    own.sourceName = path;
    own.preamble = {};
    if (languageByName(path) != Language::Auto)
      own.language = Language::Auto;
    llvm::Expected<Translation> part = translateOne((*file)->getBuffer(), own, machine, context);
    if (!part)
      return part;

    if (llvm::Error error = join(*whole, std::move(*part), path))
      return error;
  }
  return whole;
}

/// Leaves only the kernels that have these names, and what they use.
llvm::Error select(Translation &translation, llvm::ArrayRef<std::string> names) {
  std::vector<Kernel> &kernels = translation.kernels;
  for (const std::string &name : names)
    if (llvm::none_of(kernels, [&](const Kernel &each) { return each.answersTo(name); })) {
      std::vector<std::string_view> known;
      known.reserve(kernels.size());
      for (const Kernel &kernel : kernels)
        known.emplace_back(kernel.signature.name);
      return fail(
          ErrorCode::UnknownFunction,
          "there is no kernel '" + name + "'; " +
              (known.empty() ? "name a function that the source defines" : suggest(name, known)));
    }
  llvm::Module &module = *translation.module;
  // Assembly may call a function by its name.
  const bool keepsAll = anyAssembly(module, [](llvm::StringRef text) { return !text.empty(); });
  std::erase_if(kernels, [&](const Kernel &kernel) {
    const bool goes = llvm::none_of(names, std::bind_front(&Kernel::answersTo, &kernel));
    if (goes && !keepsAll)
      module.getFunction(kernel.symbol)->setLinkage(llvm::GlobalValue::InternalLinkage);
    return goes;
  });
  dropUnreached(module);
  llvm::StringSet<> living;
  for (const llvm::Function &function : module)
    if (const llvm::DISubprogram *scope = function.getSubprogram())
      living.insert(scope->getName());
  std::erase_if(translation.statements,
                [&](const LoopStatement &each) { return !living.contains(each.loop.function); });
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Translation> translate(llvm::StringRef source, const Settings &settings,
                                      const llvm::TargetMachine &machine,
                                      llvm::LLVMContext &context) {
  llvm::Expected<Translation> translation = translateAll(source, settings, machine, context);
  if (!translation)
    return translation;
  if (!settings.kernels.empty())
    if (llvm::Error error = select(*translation, settings.kernels))
      return error;
  if (translation->kernels.empty())
    return fail(ErrorCode::CompileError,
                settings.sourceName + " has no kernel; define at least one function that is not " +
                    (translation->fromIr ? "internal or private" : "static or inline") +
                    ", or name the one to compile");
  llvm::Module &module = *translation->module;
  ownExitHandlers(module);
  if (!translation->fromIr && !settings.pipeline.portable && !settings.pipeline.relaxed)
    keepErrno(module);
  if (llvm::Error error = admit(module, machine, /*trustsFeatures=*/!translation->fromIr))
    return error;
  for (Kernel &kernel : translation->kernels) {
    const llvm::Function &function = *module.getFunction(kernel.symbol);
    kernel.usesCConvention = function.getCallingConv() == llvm::CallingConv::C ||
                             function.getCallingConv() == llvm::CallingConv::X86_64_SysV;
    kernel.features = featuresBeyond(function, machine);
    if (!settings.strictAliasing && !translation->fromIr)
      for (Premises &premises : kernel.premises)
        premises.aliasClass.clear();
  }
  return translation;
}

} // namespace lanewise::jit
