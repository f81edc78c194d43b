#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <sys/wait.h>

namespace lanewise {

/// A new folder, removed with all that is in it at the end of the test.
class ScratchFolder {
public:
  ScratchFolder() {
    std::string pattern = testing::TempDir() + "lanewise-XXXXXX";
    if (!mkdtemp(pattern.data()))
      throw std::system_error(errno, std::generic_category());
    path_ = pattern;
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path &path() const { return path_; }

  std::filesystem::path write(std::string_view name, std::string_view content) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    return (std::ostringstream() << std::ifstream(path_ / name, std::ios::binary).rdbuf()).str();
  }

  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };

  /// Runs shell commands in the folder.
  [[nodiscard]] Outcome shell(const std::string &commands) const {
    write(".script", commands);
    const std::string line = "cd '" + path_.string() + "' && sh .script </dev/null >.out 2>.err";
    const int status = std::system(line.c_str()); // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

private:
  std::filesystem::path path_;
};

} // namespace lanewise
