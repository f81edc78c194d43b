// Catches what LLVM says during a compile. By default it prints, and exits on an error.
#pragma once

#include <lanewise/report.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
class SMDiagnostic;
} // namespace llvm

namespace lanewise::jit {

/// Something that one of LLVM's passes did to a loop, or declined to do.
struct LoopEvent {
  /// When a loop has several, the later in this list says more.
  enum class Kind : std::uint8_t { Deleted, Unrolled, BecameCall, NotVectorized, Vectorized };

  Kind kind = Kind::Deleted;
  /// Where the loop starts, or some place in it if it has lost its metadata.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// The function that is now called, or the reason for not vectorizing.
  std::string detail;
  unsigned width = 1;
  unsigned interleave = 1;
};

struct LlvmMessages {
  std::vector<Diagnostic> diagnostics;
  std::vector<LoopEvent> events;
};

/// Sends `context`'s messages to `messages`, which must outlive its use.
void captureMessages(llvm::LLVMContext &context, const std::string &sourceName,
                     LlvmMessages &messages);

/// Lets errors in inline assembly name their line, once debug locations are gone.
void tagInlineAssembly(llvm::Module &module);

/// Sets `rendered` to one line with the place, the severity and the message.
void renderHeadline(Diagnostic &diagnostic);

Diagnostic toDiagnostic(const llvm::SMDiagnostic &source);

} // namespace lanewise::jit
