#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>

namespace llvm::orc {
class ObjectLinkingLayer;
} // namespace llvm::orc

namespace lanewise::jit {

/// The program that is to learn the names and lines of loaded code.
enum class DebugTool : std::uint8_t { None, Gdb, Perf };

/// Has the layer tell the tool of all that it links. At most one layer of a process may serve perf.
llvm::Error attach(DebugTool tool, llvm::orc::ObjectLinkingLayer &layer);

} // namespace lanewise::jit
