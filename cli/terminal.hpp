// Text for people: colour where it is wanted, and never a control character from the user's input.
#pragma once

#include <lanewise/error.hpp>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace lanewise::cli {

enum class Style : std::uint8_t { Strong, Faint, Good, Caution, Bad };

bool isTerminal(std::FILE *stream);

/// Colours `text` if `stream` is a terminal and NO_COLOR is not set.
std::string styled(Style style, std::string_view text, std::FILE *stream = stdout);

/// Replaces control characters, apart from new lines and tabs, with escapes.
std::string printable(std::string_view text);

/// With three digits and a fitting unit, such as "41.2 ns" or "1.50 ms".
std::string formatTime(std::chrono::duration<double, std::nano> time);

/// "1 loop" or "2 loops".
std::string countOf(std::size_t count, std::string_view noun);

/// Such as "1 of 2 loops vectorized".
std::string loopSummary(const Report &report);

void printTo(std::FILE *stream, std::string_view text);

/// These print to standard error.
void printDiagnostics(std::span<const Diagnostic> diagnostics);
void printError(std::string_view message);
void printError(const Error &error);

} // namespace lanewise::cli
