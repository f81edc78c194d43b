#pragma once

#include <csignal>
#include <string_view>

namespace lanewise::sandbox {

/// What a kernel most likely did to get this signal, and what to do about it.
constexpr std::string_view explainKernelSignal(int signal) {
  switch (signal) {
  case SIGFPE:
    return "the kernel divided an integer by zero, or overflowed a division; check its divisors";
  case SIGILL:
  case SIGTRAP:
    return "the kernel reached a trap or an illegal instruction; look for undefined behaviour";
  case SIGABRT:
    return "the kernel aborted; look for a failed assert, a call of abort, or a misuse of malloc "
           "and free";
  default:
    return "the kernel used memory outside its arrays, or ran out of stack; check each array's "
           "length, and state extents (as in 'float x[n]') to have them checked before the call";
  }
}

} // namespace lanewise::sandbox
