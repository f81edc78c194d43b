#include <lanewise/error.hpp>

namespace lanewise {

std::string_view nameOf(ErrorCode code) {
  switch (code) {
  case ErrorCode::BadOption:
    return "bad_option";
  case ErrorCode::FileError:
    return "file_error";
  case ErrorCode::CompileError:
    return "compile_error";
  case ErrorCode::LoadError:
    return "load_error";
  case ErrorCode::UnknownFunction:
    return "unknown_function";
  case ErrorCode::WrongSignature:
    return "wrong_signature";
  case ErrorCode::BadArguments:
    return "bad_arguments";
  case ErrorCode::TooLarge:
    return "too_large";
  case ErrorCode::KernelThrew:
    return "kernel_threw";
  case ErrorCode::KernelCrashed:
    return "kernel_crashed";
  case ErrorCode::CompilerCrashed:
    return "compiler_crashed";
  case ErrorCode::Timeout:
    return "timeout";
  case ErrorCode::OutOfMemory:
    return "out_of_memory";
  case ErrorCode::ForbiddenCall:
    return "forbidden_call";
  case ErrorCode::SandboxError:
    return "sandbox_error";
  case ErrorCode::Interrupted:
    return "interrupted";
  case ErrorCode::UnknownKernel:
    return "unknown_kernel";
  case ErrorCode::Busy:
    return "busy";
  case ErrorCode::RemoteError:
    return "remote_error";
  case ErrorCode::InternalError:
    break;
  }
  return "internal_error";
}

Error::Error(ErrorCode code, const std::string &message, std::vector<Diagnostic> diagnostics)
    : std::runtime_error(message), code_(code),
      diagnostics_(std::make_shared<const std::vector<Diagnostic>>(std::move(diagnostics))) {}

} // namespace lanewise
