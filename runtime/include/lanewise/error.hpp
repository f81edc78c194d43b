#pragma once

#include <lanewise/export.h>
#include <lanewise/report.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise {

enum class ErrorCode : std::uint8_t {
  /// An unknown option, or a value that it does not take.
  BadOption,
  /// A file could not be read or written.
  FileError,
  /// The source is not valid, or uses what Lanewise cannot compile.
  CompileError,
  /// The code compiled but cannot run here: it needs an unknown symbol or a missing CPU feature.
  LoadError,
  UnknownFunction,
  /// A typed look-up does not match the kernel.
  WrongSignature,
  /// The values of a call by name do not fit the kernel.
  BadArguments,
  /// The input is past a documented limit, or memory ran out.
  TooLarge,
  /// A C++ exception left a call by name, or a constructor.
  KernelThrew,
  /// A fault in Lanewise itself.
  InternalError,

  // The rest come only from a sandbox or a server.

  KernelCrashed,
  CompilerCrashed,
  /// A compile or a run went past its deadline.
  Timeout,
  /// A compile or a run went past its limit on memory.
  OutOfMemory,
  /// The kernel made a system call.
  ForbiddenCall,
  /// The sandbox cannot be set up, or cannot start a worker.
  SandboxError,
  /// `Sandbox::interrupt` has ended the compile or the call.
  Interrupted,
  /// The server has no module with that id.
  UnknownKernel,
  /// The server is at one of its limits. The same request may succeed later.
  Busy,
  /// The server cannot be reached, refuses the client, or gives an answer that makes no sense.
  RemoteError,
};

/// A stable name in snake case, such as "compile_error". It ends in a null character.
LANEWISE_API std::string_view nameOf(ErrorCode code);

/// Every failure of the library. `what()` names the cause and says what to do next.
class LANEWISE_API Error : public std::runtime_error {
public:
  Error(ErrorCode code, const std::string &message, std::vector<Diagnostic> diagnostics = {});

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }
  /// The compiler's diagnostics, if it gave any. `what()` has their rendered text.
  [[nodiscard]] std::span<const Diagnostic> diagnostics() const noexcept { return *diagnostics_; }

private:
  ErrorCode code_;
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

} // namespace lanewise
