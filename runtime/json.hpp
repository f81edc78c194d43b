// The JSON forms of reports and results. Each is one line.
#pragma once

#include <lanewise/lanewise.hpp>

#include <string>

namespace lanewise {

/// {"cpu", "functions", "loops", "diagnostics", "timings"}
std::string reportToJson(const Report &report);

/// A number, null, or one of "NaN", "Infinity" and "-Infinity". A float is written as the double
/// that equals it, so that every reader gets the exact value.
std::string numberToJson(const Value &number);

std::string textToJson(std::string_view text);

/// {"result", "outputs", "timings"}
std::string callToJson(const CallResult &call, const Timings &timings);

} // namespace lanewise
