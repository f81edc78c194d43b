#include "jit/frontend/frontend.hpp"

#include "jit/frontend/admission.hpp"
#include "support/failure.hpp"
#include "support/plain_text.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>

#include <array>

namespace lanewise::jit {
namespace {

/// No C source starts in one of these ways, and all IR text does.
bool startsLikeIr(llvm::StringRef text) {
  static constexpr std::array openings = {";",
                                          "@",
                                          "%",
                                          "$",
                                          "!",
                                          "define ",
                                          "declare ",
                                          "target ",
                                          "module ",
                                          "attributes ",
                                          "source_filename"};
  return llvm::any_of(
      openings, [start = text.ltrim()](const char *opening) { return start.starts_with(opening); });
}

bool isIr(llvm::StringRef source, const Settings &settings) {
  if (settings.language != Language::Auto)
    return settings.language == Language::Ir;
  const llvm::StringRef name = settings.sourceName;
  if (llvm::identify_magic(source) == llvm::file_magic::bitcode ||
      name.ends_with_insensitive(".ll") || name.ends_with_insensitive(".bc"))
    return true;
  return !name.ends_with_insensitive(".c") && startsLikeIr(source);
}

} // namespace

llvm::Expected<Translation> translate(llvm::StringRef source, const Settings &settings,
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

  llvm::Expected<Translation> translation = isIr(source, settings)
                                                ? translateIr(source, settings, machine, context)
                                                : translateC(source, settings, machine, context);
  if (!translation)
    return translation;
  if (translation->kernels.empty())
    return fail(ErrorCode::CompileError,
                settings.sourceName + " has no kernel; define at least one function that is not " +
                    (translation->fromIr ? "internal or private" : "static or inline"));
  if (llvm::Error error = admit(*translation->module, machine))
    return error;
  for (Kernel &kernel : translation->kernels) {
    const llvm::CallingConv::ID convention =
        translation->module->getFunction(kernel.symbol)->getCallingConv();
    kernel.usesCConvention =
        convention == llvm::CallingConv::C || convention == llvm::CallingConv::X86_64_SysV;
  }
  return translation;
}

} // namespace lanewise::jit
