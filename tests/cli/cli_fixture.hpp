// Runs the program through a shell, in a folder that has a copy of examples/.
#pragma once

#include "tests/scratch_folder.hpp"

namespace lanewise {

class Cli : public testing::Test {
protected:
  Cli() { std::filesystem::copy(LANEWISE_ROOT "/examples", folder.path() / "examples"); }

  [[nodiscard]] ScratchFolder::Outcome shell(const std::string &commands) const {
    return folder.shell("export XDG_CACHE_HOME=$PWD/cache\n"
                        "lanewise() { '" LANEWISE_PROGRAM "' \"$@\"; }\n" +
                        commands);
  }

  /// The standard output of a command that must succeed quietly.
  [[nodiscard]] std::string output(const std::string &words) const {
    const auto [status, out, err] = shell("lanewise " + words);
    EXPECT_EQ(status, 0) << words;
    EXPECT_EQ(err, "") << words;
    return out;
  }

  /// The standard error of a command that must fail with `expected` and print no answer.
  [[nodiscard]] std::string failure(int expected, const std::string &words) const {
    const auto [status, out, err] = shell("lanewise " + words);
    EXPECT_EQ(status, expected) << words;
    EXPECT_EQ(out, "") << words;
    return err;
  }

  ScratchFolder folder;
};

} // namespace lanewise
