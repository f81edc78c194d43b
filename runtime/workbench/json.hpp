// The JSON forms of reports and results. Each is one line.
#pragma once

#include <lanewise/lanewise.hpp>

#include <string>

namespace lanewise {

/// {"cpu", "functions", "loops", "diagnostics", "timings"}
std::string reportToJson(const Report &report);

/// {"result", "outputs", "timings"}
std::string callToJson(const CallResult &call, const Timings &timings);

} // namespace lanewise
