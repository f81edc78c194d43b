#include "cli/diverted_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace lanewise::cli {

DivertedOutput::DivertedOutput(To target) : original_(dup(STDOUT_FILENO)) {
  std::fflush(stdout);
  const int sink = target == To::Nowhere ? open("/dev/null", O_WRONLY) : dup(STDERR_FILENO);
  dup2(sink, STDOUT_FILENO);
  close(sink);
}

DivertedOutput::~DivertedOutput() {
  std::fflush(stdout);
  dup2(original_, STDOUT_FILENO);
  close(original_);
}

} // namespace lanewise::cli
