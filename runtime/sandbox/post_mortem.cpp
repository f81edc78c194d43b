#include "runtime/sandbox/post_mortem.hpp"

#include "runtime/engine/json_forms.hpp"
#include "runtime/sandbox/kernel_signal.hpp"
#include "runtime/sandbox/shared_arrays.hpp"
#include "support/quantity.hpp"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <sys/wait.h>

namespace lanewise::sandbox {
namespace {

/// A `Fault`, whether the worker reported it or only its parent saw it. Without a signal, the
/// worker exited or spoke nonsense.
Fault faultIn(const Message &last) {
  Fault fault;
  if (last.tag == Tag::Fault && last.bytes.size() == sizeof fault) {
    std::memcpy(&fault, last.bytes.data(), sizeof fault);
    fault.systemCall.back() = '\0';
  } else if (int status = 0; last.tag == Tag::Exit && last.bytes.size() == sizeof status) {
    std::memcpy(&status, last.bytes.data(), sizeof status);
    fault.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }
  return fault;
}

bool isFailure(const Message &last, ErrorCode code) {
  return last.tag == Tag::Failure && last.bytes.starts_with(static_cast<char>(code));
}

/// What can happen to either kind of worker.
std::optional<Error> explainLimits(const Message &last, std::string_view subject,
                                   std::string_view job, std::chrono::milliseconds timeout,
                                   std::size_t memory, std::string_view remedy) {
  const Fault fault = faultIn(last);
  if (last.status == Message::Status::TimedOut || fault.signal == SIGXCPU)
    return Error(ErrorCode::Timeout, fmt::format("{} was stopped at the {} timeout of {}; {}",
                                                 subject, job, formatSeconds(timeout), remedy));
  if (isFailure(last, ErrorCode::OutOfMemory) || (fault.allocationFailed && !fault.stackExhausted))
    return Error(ErrorCode::OutOfMemory,
                 fmt::format("{} ran out of memory at the {} memory limit of {}; make it use less",
                             subject, job, formatBytes(memory)));
  if (isFailure(last, ErrorCode::SandboxError))
    return Error(ErrorCode::SandboxError, last.bytes.substr(1));
  if (last.status == Message::Status::Closed || fault.signal == SIGKILL)
    return Error(ErrorCode::SandboxError,
                 fmt::format("{} was killed from outside, perhaps because the computer is out of "
                             "memory; try again",
                             subject));
  return std::nullopt;
}

std::string explainAccess(std::uint64_t address, std::span<const NamedPages> arrays) {
  constexpr std::string_view remedy = "check its length and the kernel's indices";
  for (const auto &[name, pages] : arrays) {
    if (address - pages.address < pages.size && !pages.writable)
      return fmt::format("the kernel wrote to {}, which is const; remove the const", name);
    if (address - (pages.address + pages.size) < guardBytes)
      return fmt::format("the kernel used memory past the end of {}; {}", name, remedy);
    if (address - (pages.address - guardBytes) < guardBytes)
      return fmt::format("the kernel used memory before the start of {}; {}", name, remedy);
  }
  return fmt::format("the kernel used memory at the invalid address {:#x} (a segmentation fault); "
                     "check its pointers and indices",
                     address);
}

} // namespace

Error explainCompile(const Message &last, const SandboxSettings &settings) {
  if (last.tag == Tag::Refusal)
    return errorFromJson(last.bytes);
  if (last.status == Message::Status::TooLong)
    return {ErrorCode::TooLarge,
            fmt::format("the compiled module is larger than the limit of {}; pass its data as "
                        "arguments",
                        formatBytes(maxArtifactBytes))};
  if (auto error = explainLimits(last, "the compiler", "compile", settings.compileTimeout,
                                 settings.compileMemory, "simplify or split the source"))
    return *error;
  const Fault fault = faultIn(last);
  std::string cause = "it stopped without an answer";
  if (isFailure(last, ErrorCode::CompilerCrashed))
    cause = last.bytes.substr(1);
  else if (fault.stackExhausted)
    cause = "it ran out of stack";
  else if (const char *description = fault.signal ? sigdescr_np(fault.signal) : nullptr)
    cause = description;
  return {ErrorCode::CompilerCrashed,
          fmt::format("the compiler crashed ({}); simplify very deep expressions and unusual IR, "
                      "and if vectorizer=none helps, please report the source",
                      cause)};
}

Error explainRun(const Message &last, const SandboxSettings &settings,
                 std::span<const NamedPages> arrays, std::string_view printed) {
  for (const ErrorCode code : {ErrorCode::LoadError, ErrorCode::KernelThrew})
    if (isFailure(last, code))
      return {code, last.bytes.substr(1)};
  const Fault fault = faultIn(last);
  if (fault.signal == SIGSYS)
    return {
        ErrorCode::ForbiddenCall,
        fmt::format("the kernel made a system call that the sandbox forbids{}; a kernel can "
                    "only compute, allocate and print",
                    fault.systemCall.front() ? fmt::format(" ({})", fault.systemCall.data()) : "")};
  if (auto error = explainLimits(last, "the kernel", "run", settings.runTimeout, settings.runMemory,
                                 "look for an endless loop, or give it less work"))
    return *error;
  if (fault.stackExhausted)
    return {ErrorCode::KernelCrashed,
            fmt::format("the kernel had a stack overflow, past the limit of {}; look for endless "
                        "recursion, and move large local arrays to malloc",
                        formatBytes(stackBytes))};
  if (fault.signal == SIGSEGV || fault.signal == SIGBUS)
    return {ErrorCode::KernelCrashed, explainAccess(fault.address, arrays)};
  // A failed assert says which it is.
  if (const llvm::StringRef words = llvm::StringRef(printed).rtrim();
      fault.signal == SIGABRT && !words.empty())
    return {ErrorCode::KernelCrashed,
            fmt::format("{}\nIts last words: {:.500}", explainKernelSignal(SIGABRT),
                        words.substr(words.rfind('\n') + 1).str())};
  return {ErrorCode::KernelCrashed,
          std::string(fault.signal ? explainKernelSignal(fault.signal)
                                   : "the kernel ended its process; make it return instead")};
}

} // namespace lanewise::sandbox
