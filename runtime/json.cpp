#include "runtime/json.hpp"

#include "runtime/json_members.hpp"
#include "runtime/number.hpp"
#include "support/quantity.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace lanewise {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 3> severities = {"note", "warning", "error"};

std::string dump(const Json &json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

Json write(std::chrono::nanoseconds time) { return milliseconds(time); }
Json write(Kind kind) { return nameOf(kind); }
Json write(Severity severity) { return severities.at(static_cast<std::size_t>(severity)); }
Json write(const jit::Extent::Step &step) { return {step.op, step.operand}; }
Json write(const jit::Extent &extent);
template <typename T> Json write(const std::vector<T> &items);

template <typename T> Json write(const T &value) {
  if constexpr (std::is_convertible_v<T, Json>) {
    return value;
  } else {
    Json json;
    forEachMember(value, [&](const char *key, const auto &member, IfEmpty rule = IfEmpty::Keep) {
      Json written = write(member);
      const auto *text = written.get_ptr<const std::string *>();
      const bool isEmpty = text ? text->empty() : written.empty();
      if (!isEmpty || rule == IfEmpty::Keep)
        json[key] = std::move(written);
      else if (rule == IfEmpty::Null)
        json[key] = nullptr;
    });
    return json;
  }
}

template <typename T> Json write(const std::vector<T> &items) {
  Json json = Json::array();
  for (const T &item : items)
    json.push_back(write(item));
  return json;
}

Json write(const jit::Extent &extent) { return write(extent.steps); }

[[noreturn]] void malformed(std::string_view cause) {
  throw Error(ErrorCode::RemoteError,
              fmt::format("cannot understand the description of a module or a result: {}; use the "
                          "same release of Lanewise at both ends",
                          cause));
}

template <typename T> void read(const Json &json, std::vector<T> &items);
template <typename T> void read(const Json &json, const char *key, T &value);

void read(const Json &json, std::chrono::nanoseconds &time) {
  time = std::chrono::nanoseconds(std::llround(json.get<double>() * 1e6));
}

void read(const Json &json, Kind &kind) {
  for (kind = Kind::Void; kind != Kind::Other && nameOf(kind) != json.get<std::string>();)
    kind = static_cast<Kind>(static_cast<int>(kind) + 1);
}

void read(const Json &json, Severity &severity) {
  const auto *found = std::ranges::find(severities, json.get<std::string>());
  severity = static_cast<Severity>((found - severities.begin()) % severities.size());
}

void read(const Json &json, jit::Extent::Step &step) {
  json.at(0).get_to(step.op);
  json.at(1).get_to(step.operand);
}

void read(const Json &json, jit::Extent &extent) { read(json, extent.steps); }

template <typename T> void read(const Json &json, T &value) {
  if constexpr (std::is_convertible_v<T, Json>)
    json.get_to(value);
  else
    forEachMember(value, [&](const char *key, auto &member, auto...) { read(json, key, member); });
}

template <typename T> void read(const Json &json, std::vector<T> &items) {
  for (const Json &item : json)
    read(item, items.emplace_back());
}

/// A member that is missing or null keeps its default.
template <typename T> void read(const Json &json, const char *key, T &value) {
  if (const auto member = json.find(key); member != json.end() && !member->is_null())
    read(*member, value);
}

/// Whether the extent is safe to evaluate.
bool isWellFormed(const jit::Extent &extent, std::span<const Parameter> parameters) {
  using Op = jit::Extent::Op;
  std::size_t depth = 0;
  for (const auto [op, operand] : extent.steps) {
    const bool isLeaf = op == Op::Constant || op == Op::Parameter;
    const std::size_t taken = isLeaf ? 0 : 2 + (op == Op::Select);
    const bool isNumber = operand >= 0 && std::cmp_less(operand, parameters.size()) &&
                          !parameters[operand].type.indirection;
    if (depth < taken || (op == Op::Parameter && !isNumber))
      return false;
    depth = depth - taken + 1;
  }
  return depth <= 1;
}

/// Refuses what no compiler describes, and what binding arguments therefore takes for granted.
void checkKernel(const jit::Kernel &kernel) {
  const std::vector<Parameter> &parameters = kernel.signature.parameters;
  if (kernel.extents.size() != parameters.size())
    malformed("the lists of parameters differ");
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    const Type &type = parameters[position].type;
    const jit::Extent &extent = kernel.extents[position];
    const unsigned pointersToVoid = type.kind == Kind::Void ? 1 : 0;
    if (type.indirection < pointersToVoid)
      malformed("a parameter is void");
    if (extent.known() && (type.indirection == pointersToVoid || !isWellFormed(extent, parameters)))
      malformed("an extent is invalid");
    for (const jit::Extent &dimension : kernel.premises[position].dimensions)
      if (!isWellFormed(dimension, parameters))
        malformed("a dimension is invalid");
    if (!std::has_single_bit(kernel.premises[position].alignment))
      malformed("an alignment is invalid");
  }
  for (const auto &[position, elements, bytes, shape] : kernel.constants)
    if (position >= parameters.size() || bytes.empty() || elements > bytes.size() ||
        bytes.size() != elements * sizeOf(parameters[position].type.kind))
      malformed("a constant is invalid");
}

/// The text may come from a compiler that a source has subverted, so its depth is bounded.
template <typename Reader> auto parse(std::string_view text, const Reader &reader) {
  try {
    return reader(Json::parse(text, [](int depth, Json::parse_event_t, const Json &) {
      if (depth > 16)
        malformed("it nests too deeply");
      return true;
    }));
  } catch (const Json::exception &problem) {
    malformed(problem.what());
  }
}

} // namespace

std::string numberToJson(const Value &number) {
  const auto *real = std::get_if<double>(&number);
  if (std::holds_alternative<std::monostate>(number))
    return "null";
  if (real && std::isnan(*real))
    return R"("NaN")";
  if (real && std::isinf(*real))
    return *real > 0 ? R"("Infinity")" : R"("-Infinity")";
  // Readers take "-0" for an integer, and lose its sign.
  if (real && *real == 0 && std::signbit(*real))
    return "-0.0";
  return formatNumber(number, Kind::Float64);
}

std::string textToJson(std::string_view text) { return dump(text); }

std::string reportToJson(const Report &report) { return dump(write(report)); }

std::string artifactToJson(const Artifact &artifact, std::string_view id) {
  Json json = id.empty() ? Json::object() : Json{{"id", id}};
  json.update(write(artifact.report));
  json["linkage"] = {{"kernels", write(artifact.kernels)},
                     {"features", artifact.features},
                     {"repeatable", artifact.isRepeatable},
                     {"passes", artifact.report.passes}};
  return dump(json);
}

Artifact artifactFromJson(std::string_view text, std::string *id) {
  Artifact artifact;
  parse(text, [&](const Json &json) {
    read(json, artifact.report);
    read(json.at("linkage"), "kernels", artifact.kernels);
    read(json.at("linkage"), "features", artifact.features);
    read(json.at("linkage"), "repeatable", artifact.isRepeatable);
    read(json.at("linkage"), "passes", artifact.report.passes);
    if (id)
      read(json, "id", *id);
  });
  if (artifact.kernels.size() != artifact.report.kernels.size())
    malformed("the lists of kernels differ");
  for (std::size_t index = 0; index < artifact.kernels.size(); ++index) {
    jit::Kernel &kernel = artifact.kernels[index];
    kernel.signature = artifact.report.kernels[index];
    kernel.premises.resize(kernel.extents.size());
    checkKernel(kernel);
  }
  return artifact;
}

std::string errorToJson(std::string_view message, std::string_view code,
                        std::span<const Diagnostic> diagnostics) {
  Json json = {{"error", message}, {"code", code}};
  for (const Diagnostic &diagnostic : diagnostics)
    json["diagnostics"].push_back(write(diagnostic));
  return dump(json);
}

Error errorFromJson(std::string_view text) {
  return parse(text, [](const Json &json) {
    auto code = ErrorCode::BadOption;
    while (code != ErrorCode::RemoteError && nameOf(code) != json.at("code").get<std::string>())
      code = static_cast<ErrorCode>(static_cast<int>(code) + 1);
    std::vector<Diagnostic> diagnostics;
    read(json, "diagnostics", diagnostics);
    return Error(code, json.at("error").get<std::string>(), std::move(diagnostics));
  });
}

std::string benchmarkToJson(const Benchmark &benchmark) {
  Json json = {{"function", benchmark.function}, {"cpu", benchmark.cpu}};
  for (const auto &[vectorizer, compileTime, callTime] : benchmark.builds)
    json["vectorizers"][vectorizer] = {{"call_ns", callTime.count()},
                                       {"speedup", benchmark.builds.back().callTime / callTime},
                                       {"compile_ms", milliseconds(compileTime)}};
  return dump(json);
}

Benchmark benchmarkFromJson(std::string_view text) {
  return parse(text, [](const Json &json) {
    Benchmark benchmark;
    read(json, "function", benchmark.function);
    read(json, "cpu", benchmark.cpu);
    for (const char *vectorizer : {"own", "llvm", "none"}) {
      const Json &row = json.at("vectorizers").at(vectorizer);
      Benchmark::Build &build = benchmark.builds.emplace_back();
      build.vectorizer = vectorizer;
      read(row, "compile_ms", build.compileTime);
      build.callTime = decltype(build.callTime)(row.at("call_ns").get<double>());
    }
    return benchmark;
  });
}

// Arrays go straight to text: a JSON tree would take 16 bytes for each element first.
void appendArray(std::string &text, const Array &array, const SizeCheck &check, Booleans booleans) {
  const bool asWords = array.kind() == Kind::Bool && booleans == Booleans::AsWords;
  text += '[';
  for (std::size_t index = 0; index < array.size(); ++index) {
    text.append(index ? "," : "");
    if (asWords)
      text += array.bytes()[index] == std::byte{0} ? "false" : "true";
    else
      text += numberToJson(elementAt(array, index));
    if (check && (index % 4096 == 0 || index + 1 == array.size()))
      check(text.size());
  }
  text += ']';
}

std::string callToJson(const CallResult &call, const Timings &timings, const SizeCheck &check) {
  std::string text = fmt::format(R"({{"result":{},"outputs":{{)", numberToJson(call.result));
  const char *separator = "";
  for (const auto &[name, array] : call.outputs) {
    text += fmt::format("{}{}:", std::exchange(separator, ","), textToJson(name));
    appendArray(text, array, check);
  }
  Json times = write(timings);
  times["run_ms"] = milliseconds(call.time);
  text += fmt::format(R"(}},"timings":{})", dump(times));
  if (!call.printed.empty())
    text += R"(,"printed":)" + textToJson(call.printed);
  text += '}';
  return text;
}

} // namespace lanewise
