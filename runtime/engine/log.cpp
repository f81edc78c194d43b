#include "runtime/engine/log.hpp"

#include "support/file_size_signal.hpp"
#include "support/fork_delay.hpp"
#include "support/quantity.hpp"

#include <llvm/ADT/StringExtras.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>

namespace lanewise {
namespace {

constexpr const char *loggerName = "lanewise";

std::shared_ptr<spdlog::logger> loggerFor(const jit::Settings &settings) {
  if (auto registered = spdlog::get(loggerName); registered || !settings.log)
    return registered;
  // A line is one `fwrite`, so the sink needs no lock that a fork could leave held.
  return std::make_shared<spdlog::logger>(loggerName,
                                          std::make_shared<spdlog::sinks::stderr_sink_st>());
}

/// Keeps a name from breaking or forging a line of the log.
std::string escaped(llvm::StringRef text) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::printEscapedString(text, stream);
  return result;
}

} // namespace

void logCompiled(const jit::Settings &settings, const Report &report) {
  const auto delay = llvm::expectedToOptional(ForkDelay::begin());
  const auto logger = delay ? loggerFor(settings) : nullptr;
  if (!logger)
    return;
  const NoFileSizeSignal quiet;
  const Timings &timings = report.timings;
  logger->info("{} \"{}\" for {} in {:.2f} ms (front end {:.2f}, optimize {:.2f}, vectorize "
               "{:.2f}, codegen {:.2f}, link {:.2f}); {} of {} loops vectorized",
               timings.cached ? "found in the cache" : "compiled", escaped(settings.sourceName),
               report.cpu, milliseconds(timings.total), milliseconds(timings.frontend),
               milliseconds(timings.optimize), milliseconds(timings.vectorize),
               milliseconds(timings.codegen), milliseconds(timings.link),
               std::ranges::count_if(report.loops, &LoopReport::vectorized), report.loops.size());
}

void logFailed(const jit::Settings &settings, const Error &error) {
  const auto delay = llvm::expectedToOptional(ForkDelay::begin());
  if (const auto logger = delay ? loggerFor(settings) : nullptr) {
    const NoFileSizeSignal quiet;
    logger->warn("cannot compile \"{}\": {}", escaped(settings.sourceName), nameOf(error.code()));
  }
}

} // namespace lanewise
