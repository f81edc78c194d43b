#include "tests/differential/workshop.hpp"

#include <boost/process/system.hpp>

#include <fstream>

namespace lanewise::differential {

Workshop::Workshop() {
  std::string name = std::filesystem::temp_directory_path() / "lanewise-differential-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make a folder");
  folder_ = name;
}

Workshop::~Workshop() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Workshop::keep(std::string_view object) {
  const std::string path = folder_ / (std::to_string(files_++) + ".o");
  std::ofstream(path, std::ios::binary) << object;
  return path;
}

std::string Workshop::make(std::vector<std::string> command) {
  const std::string path = folder_ / std::to_string(files_++);
  command.insert(command.end(), {"-o", path});
  if (boost::process::system("/usr/bin/env", command) != 0)
    throw std::runtime_error(command.front() + " has failed");
  return path;
}

} // namespace lanewise::differential
