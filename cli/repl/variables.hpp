// The REPL's variables, and the values that they give a kernel.
#pragma once

#include "cli/repl/workspace.hpp"

#include <llvm/ADT/StringRef.h>

namespace lanewise::cli::repl {

/// The identifier at the front, if there is one, and the rest without its spaces.
std::pair<llvm::StringRef, llvm::StringRef> splitName(llvm::StringRef text);

/// Null if the text is not a bare name. Throws if no variable has that name.
const Variable *variableIn(llvm::StringRef text, const Workspace &workspace);

/// From a value as it is typed.
Variable makeVariable(llvm::StringRef name, llvm::StringRef text);

/// It shares no memory with the original, so that a kernel sees two arrays.
Variable copyOf(Variable variable, llvm::StringRef name);

/// A copy as other elements, if each has a value there. Bytes stay as they are.
Array copyAs(const Array &array, const Element &element, llvm::StringRef name);

/// The variable as an argument. An array that the kernel may write is a copy.
Value pass(llvm::StringRef name, const Variable &variable, const Parameter &parameter,
           bool isSignless, const Workspace &workspace);

/// Its elements, for a use that states no type: as doubles, or for a text as bytes, if it has none.
Array elementsOf(llvm::StringRef name, const Workspace &workspace);

void printVariable(std::string_view name, const Variable &variable);

} // namespace lanewise::cli::repl
