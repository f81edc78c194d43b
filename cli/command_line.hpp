#pragma once

#include "cli/commands.hpp"

#include <variant>

namespace lanewise::cli {

struct Invocation {
  int (*command)(const Request &) = nullptr;
  Request request;
};

/// What to do, or the exit status if help or a usage error has been printed.
std::variant<Invocation, int> parseCommandLine(int count, const char *const *words);

} // namespace lanewise::cli
