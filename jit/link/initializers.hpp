// Finds a module's constructors and destructors in its object, as a dynamic loader does.
#pragma once

#include <vector>

namespace llvm::jitlink {
struct PassConfiguration;
} // namespace llvm::jitlink

namespace lanewise::jit {

/// Each list is in the order in which to call it.
struct Initializers {
  std::vector<void (*)()> constructors;
  std::vector<void (*)()> destructors;
};

/// Adds the link passes that fill `found`.
void collectInitializers(llvm::jitlink::PassConfiguration &passes, Initializers &found);

} // namespace lanewise::jit
