#include "cli/terminal.hpp"

#include "server/http/url.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unistd.h>

namespace lanewise::cli {

bool isTerminal(std::FILE *stream) { return isatty(fileno(stream)) != 0; }

std::string styled(Style style, std::string_view text, std::FILE *stream) {
  constexpr std::array codes = {"1", "2", "1;32", "1;33", "1;31"};
  const char *refused = std::getenv("NO_COLOR");
  const char *terminal = std::getenv("TERM");
  if (!isTerminal(stream) || (refused && *refused) ||
      (terminal && std::string_view(terminal) == "dumb"))
    return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f)
      result += fmt::format("\\x{:02x}", byte);
    else
      result += static_cast<char>(byte);
  }
  return result;
}

std::string formatTime(std::chrono::duration<double, std::nano> time) {
  constexpr std::array units = {"ns", "us", "ms", "s"};
  double amount = time.count();
  std::size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.size(); ++unit)
    amount /= 1000;
  const int decimals = int{amount < 99.95} + int{amount < 9.995};
  return fmt::format("{:.{}f} {}", amount, decimals, units.at(unit));
}

std::string countOf(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string loopSummary(const Report &report) {
  return fmt::format("{} of {} vectorized",
                     std::ranges::count_if(report.loops, &LoopReport::vectorized),
                     countOf(report.loops.size(), "loop"));
}

void printTo(std::FILE *stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

void printDiagnostics(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic &diagnostic : diagnostics) {
    std::string text = printable(diagnostic.rendered);
    const bool isError = diagnostic.severity == Severity::Error;
    const std::string_view label = isError ? "error:" : "warning:";
    if (const std::size_t at = text.find(label);
        at != std::string::npos && diagnostic.severity != Severity::Note)
      text.replace(at, label.size(), styled(isError ? Style::Bad : Style::Caution, label, stderr));
    printTo(stderr, text);
  }
}

void printError(std::string_view message) {
  printTo(stderr, fmt::format("lanewise: {} {}\n", styled(Style::Bad, "error:", stderr),
                              printable(server::withoutPasswords(message))));
}

void printError(const Error &error) {
  printDiagnostics(error.diagnostics());
  std::string_view message = error.what();
  for (const Diagnostic &diagnostic : error.diagnostics())
    if (message.starts_with(diagnostic.rendered))
      message.remove_prefix(diagnostic.rendered.size());
  printError(message);
}

} // namespace lanewise::cli
