#include "bench/rig/kernel_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <stdexcept>

namespace lanewise::rig {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> split(const std::string &text, const char *separator) {
  const std::regex pattern(separator);
  std::vector<std::string> parts(std::sregex_token_iterator(text.begin(), text.end(), pattern, -1),
                                 {});
  std::erase(parts, "");
  return parts;
}

Clause parseClause(const std::string &text) {
  static const std::regex form(R"((\w+)(?:\[(.*?)\])?(?:=(?:&(\w+)\[(.*)\]|(.+)))?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, form) || parts[1] == text)
    throw std::runtime_error(fmt::format("write '{}' as NAME=VALUE or NAME[LENGTH]", text));
  const auto parse = [&](int part) {
    return parts[part].matched ? parseExpression(parts.str(part)) : Expression{};
  };
  return {parts[1], parse(2), parse(parts[3].matched ? 4 : 5), parts[3]};
}

std::vector<Choice> parseChoices(const std::string &text) {
  static const std::regex form(R"(([^:]+): (vectorized|packed|scalar)(,.*)?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, form))
    throw std::runtime_error(fmt::format(
        "write '{}' as CPU ...: vectorized, packed or scalar, and then any techniques", text));
  std::vector<Choice> choices;
  for (const std::string &cpu : split(parts[1], R"(\s+)"))
    choices.push_back({cpu, parts[2], split(parts[3], R"(\s*,\s*)")});
  return choices;
}

void readHeader(KernelFile &file, const std::string &key, const std::string &value) {
  if (key == "args") {
    for (const std::string &clause : split(value, R"(\s*;\s*)"))
      file.clauses.push_back(parseClause(clause));
  } else if (key == "fp" && (value == "relaxed" || value == "portable")) {
    file.fp = value;
  } else if (key == "overlap" && value == "never") {
    file.mayOverlap = false;
  } else if (key == "reference" && value == "unoptimized") {
    file.suitsGcc = false;
  } else if (key == "intrinsics" && value == "avx512") {
    file.callsAvx512 = true;
  } else if (key == "expect") {
    std::erase(file.expected.emplace_back(split(value, R"(\s*,\s*)")), "vectorized");
  } else if (key == "chosen") {
    std::ranges::copy(split(value, R"([\s,]+)"), std::back_inserter(file.chosenFor));
  } else if (key == "gets") {
    std::ranges::copy(parseChoices(value), std::back_inserter(file.choices));
  } else if (key == "const") {
    file.constants.push_back(value);
  } else if (key == "refuse") {
    file.refusals.push_back(value);
  } else if (key == "decline") {
    file.declines.push_back(value);
  } else {
    throw std::runtime_error(fmt::format("'{}: {}' is not a known header", key, value));
  }
}

} // namespace

KernelFile readKernelFile(const fs::path &path) {
  std::ifstream stream(path);
  if (!stream)
    throw std::runtime_error(fmt::format("cannot read {}; check the path", path.string()));
  KernelFile file;
  file.path = path;
  file.name = path.stem();

  static const std::regex header("(?:\xEF\xBB\xBF)?// ([a-z]+):\\s*(.*?)\\s*");
  std::string line;
  for (int number = 1; std::getline(stream, line); ++number) {
    try {
      if (std::smatch parts; std::regex_match(line, parts, header))
        readHeader(file, parts[1], parts[2]);
    } catch (const std::exception &error) {
      throw std::runtime_error(fmt::format("{}:{}: {}; docs/testing.md gives the format",
                                           path.string(), number, error.what()));
    }
  }
  return file;
}

std::string folderOf(const fs::path &path) {
  return fs::absolute(path).lexically_normal().parent_path().filename();
}

std::vector<fs::path> findKernelFiles(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  for (const fs::path &path : paths) {
    if (fs::is_regular_file(path)) {
      files.push_back(path);
      continue;
    }
    if (!fs::is_directory(path))
      throw std::runtime_error(fmt::format("there is no file or folder {}", path.string()));
    for (const fs::path &entry : fs::recursive_directory_iterator(path))
      if (entry.extension() == ".c")
        files.push_back(entry);
  }
  if (files.empty())
    throw std::runtime_error("there are no kernel files there; name a folder with .c files");
  std::ranges::sort(files);
  return files;
}

} // namespace lanewise::rig
