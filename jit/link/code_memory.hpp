#pragma once

#include <llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h>

#include <memory>

namespace lanewise::jit {

/// Memory for linked modules, of which any number share a few mappings. No page is ever both
/// writable and executable.
std::unique_ptr<llvm::jitlink::JITLinkMemoryManager> createCodeMemory();

} // namespace lanewise::jit
