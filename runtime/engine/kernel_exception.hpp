// The sandbox's runner shares this file, so it uses nothing of LLVM.
#pragma once

#include <lanewise/error.hpp>

#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <string>
#include <typeinfo>

namespace lanewise {

/// Runs code of a module. If an exception leaves that, `fail` gets a message and must not return.
/// The exception itself ends here, since its type may be the module's own.
template <typename Work, typename Fail> auto catchingKernels(const Work &work, const Fail &fail) {
  std::string message;
  const auto describe = [&](const std::string &detail) {
    const std::type_info *type = abi::__cxa_current_exception_type();
    const std::unique_ptr<char, decltype(&std::free)> name(
        type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : nullptr, std::free);
    message = "the kernel threw " + std::string(name ? name.get() : "an exception") + detail +
              "; catch it in the kernel, or give values for which it does not throw";
  };
  try {
    return work();
  } catch (const abi::__forced_unwind &) {
    throw; // The thread is being cancelled.
  } catch (const std::exception &thrown) {
    describe(": " + std::string(thrown.what()).substr(0, 1000));
  } catch (...) {
    describe("");
  }
  fail(message);
  std::abort();
}

/// The same, with an `Error` in place of the exception.
template <typename Work> auto catchingKernels(const Work &work) {
  return catchingKernels(
      work, [](const std::string &message) { throw Error(ErrorCode::KernelThrew, message); });
}

} // namespace lanewise
