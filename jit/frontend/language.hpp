#pragma once

#include "jit/settings.hpp"

#include <llvm/ADT/StringRef.h>

namespace lanewise::jit {

/// By the extension of a file's name; `Auto` if that says nothing.
Language languageByName(llvm::StringRef name);

/// What `settings.language` is for this source, which is plain text. It is never `Auto`.
Language languageOf(llvm::StringRef source, const Settings &settings);

} // namespace lanewise::jit
