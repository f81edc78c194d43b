// The JSON forms of reports, results and errors. Each is one line. They are also how a report
// travels from a sandbox, a store or a server, so a field that json_members.hpp does not list
// does not arrive.
#pragma once

#include "runtime/artifact.hpp"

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

/// A number, null, or one of "NaN", "Infinity" and "-Infinity". A float is written as the double
/// that equals it, so that every reader gets the exact value.
std::string numberToJson(const Value &number);

std::string textToJson(std::string_view text);

/// Is told a text's size as it grows, and throws to stop it.
using SizeCheck = std::function<void(std::size_t)>;

enum class Booleans : std::uint8_t { AsNumbers, AsWords };

void appendArray(std::string &text, const Array &array, const SizeCheck &check = {},
                 Booleans booleans = Booleans::AsNumbers);

/// {"result", "outputs", "timings"}, and "printed" if the call has any.
std::string callToJson(const CallResult &call, const Timings &timings, const SizeCheck &check = {});

} // namespace lanewise
