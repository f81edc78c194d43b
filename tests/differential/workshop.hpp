// A temporary folder, in which other compilers and linkers work.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::differential {

constexpr const char *clang = LANEWISE_TOOLS "/clang";

class Workshop {
public:
  Workshop();
  ~Workshop();
  Workshop(const Workshop &) = delete;
  Workshop &operator=(const Workshop &) = delete;

  /// Writes an object file, and returns its path.
  std::string keep(std::string_view object);

  /// Runs a command with `-o` and a new path, and returns that. Throws if the command fails.
  std::string make(std::vector<std::string> command);

private:
  std::filesystem::path folder_;
  unsigned files_ = 0;
};

} // namespace lanewise::differential
