// The JSON forms of reports, results and errors, each as one line. They are also how a report
// travels from a sandbox, a store or a server, so a field that json_members.hpp does not list
// does not arrive.
#pragma once

#include "runtime/engine/artifact.hpp"

#include <lanewise/benchmark.hpp>
#include <lanewise/lanewise.hpp>

#include <functional>
#include <string>

namespace lanewise {

/// {"cpu", "functions", "loops", "diagnostics", "timings"}
std::string reportToJson(const Report &report);

/// All but the code: the report's members, "linkage", and "id" if there is one.
std::string artifactToJson(const Artifact &artifact, std::string_view id = {});
Artifact artifactFromJson(std::string_view text, std::string *id = nullptr);

/// {"error", "code", "diagnostics"}. A code that is no `ErrorCode` is read as `RemoteError`.
std::string errorToJson(std::string_view message, std::string_view code,
                        std::span<const Diagnostic> diagnostics = {});
Error errorFromJson(std::string_view text);

/// {"function", "cpu", "vectorizers"}
std::string benchmarkToJson(const Benchmark &benchmark);
Benchmark benchmarkFromJson(std::string_view text);

/// {"result", "outputs", "timings"}, and "printed" and "numbers" if there are any. `check` is a
/// `SizeCheck`.
std::string callToJson(const CallResult &call, const Timings &timings,
                       const std::function<void(std::size_t)> &check = {},
                       const Arguments &numbers = {});

} // namespace lanewise
