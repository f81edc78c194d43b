// The program's commands. Each prints its answer and returns the exit status, or throws `Error`.
#pragma once

#include "server/config.hpp"

#include <lanewise/lanewise.hpp>

#include <string>
#include <vector>

namespace lanewise::cli {

constexpr int exitSuccess = 0;
/// A fault in the kernel or its arguments.
constexpr int exitFault = 1;
constexpr int exitUsage = 2;

/// The command line, parsed.
struct Request {
  std::string file;
  Options options;
  bool json = false;

  /// For `run`, `check` and `bench`: the kernel, if it is named, and each NAME=VALUE.
  std::string function;
  std::vector<std::pair<std::string, std::string>> values;
  /// For the same three: how long to tune the kernel, if at all.
  std::chrono::milliseconds tuningBudget{};
  /// For `run`: each NAME=PATH.
  std::vector<std::pair<std::string, std::string>> saves;

  /// For `run`: that of saved sound, or 0.
  unsigned sampleRate = 0;

  /// For `explain`: empty, "text" or "dot".
  std::string plan;
  /// For `explain`: where to write a page.
  std::string html;

  /// For `compile`.
  Format format = Format::Ir;
  std::string output = "-";

  /// The server's URL, if the work is to be done there.
  std::string remote;
  /// For `run`: whether the server only compiles.
  bool local = false;
  std::string caFile;
  /// For `--remote` and for `serve`.
  std::string tokenFile;

  /// For `serve`.
  std::string clientsFile;

  /// For `cache`.
  bool clearsCache = false;

  /// For `serve`.
  server::Config server;
};

int run(const Request &request);
int check(const Request &request);
int bench(const Request &request);
int explain(const Request &request);
int compile(const Request &request);
int runRepl(const Request &request);
int serve(const Request &request);
int manageCache(const Request &request);

} // namespace lanewise::cli
