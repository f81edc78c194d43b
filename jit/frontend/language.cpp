#include "jit/frontend/language.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Path.h>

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

} // namespace

Language languageByName(llvm::StringRef name) {
  return llvm::StringSwitch<Language>(llvm::sys::path::extension(name).lower())
      .Case(".c", Language::C)
      .Cases({".cpp", ".cc", ".cxx", ".hpp"}, Language::Cpp)
      .Cases({".ll", ".bc"}, Language::Ir)
      .Default(Language::Auto);
}

Language languageOf(llvm::StringRef source, const Settings &settings) {
  if (settings.language != Language::Auto)
    return settings.language;
  if (llvm::identify_magic(source) == llvm::file_magic::bitcode)
    return Language::Ir;
  if (const Language named = languageByName(settings.sourceName); named != Language::Auto)
    return named;
  if (startsLikeIr(source))
    return Language::Ir;
  return llvm::StringRef(settings.standard).contains("++") ? Language::Cpp : Language::C;
}

} // namespace lanewise::jit
