#include "runtime/engine/json_forms.hpp"

#include "runtime/engine/json_members.hpp"
#include "support/element.hpp"
#include "support/json_reader.hpp"
#include "support/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace lanewise {
namespace {

constexpr std::array<std::string_view, 3> severities = {"note", "warning", "error"};

Json write(std::chrono::nanoseconds time) { return milliseconds(time); }
Json write(Kind kind) { return nameOf(kind); }
Json write(Severity severity) { return severities.at(static_cast<std::size_t>(severity)); }
Json write(const jit::Extent::Step &step) { return {step.op, step.operand}; }
Json write(const jit::Extent &extent);
Json write(const std::shared_ptr<const Record> &record);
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

Json write(const std::shared_ptr<const Record> &record) { return record ? write(*record) : Json(); }

[[noreturn]] void malformed(std::string_view cause) {
  throw Error(ErrorCode::RemoteError,
              fmt::format("cannot understand the description of a module or a result: {}; use the "
                          "same release of Lanewise at both ends",
                          cause));
}

template <typename T> void read(JsonField json, std::vector<T> &items);
template <typename T> void read(JsonField json, const char *key, T &value);

void read(JsonField json, bool &flag) { flag = json.asBoolean(); }
void read(JsonField json, std::string &text) { text = json.asText(std::string::npos); }

void read(JsonField json, std::chrono::nanoseconds &time) {
  time = std::chrono::nanoseconds(std::llround(json.asNumber<double>() * 1e6));
}

void read(JsonField json, Kind &kind) { kind = kindNamed(json.asText()); }

void read(JsonField json, std::shared_ptr<const Record> &record);

void read(JsonField json, Severity &severity) {
  const auto *found = std::ranges::find(severities, json.asText());
  severity = static_cast<Severity>((found - severities.begin()) % severities.size());
}

void read(JsonField json, jit::Extent::Step &step) {
  const std::vector<JsonField> parts = json.items();
  if (parts.size() < 2)
    throw BadJson("a step of an extent is cut short");
  step = {parts[0].asNumber<jit::Extent::Op>(), parts[1].asNumber<std::int64_t>()};
}

void read(JsonField json, jit::Extent &extent) { read(json, extent.steps); }

template <typename T> void read(JsonField json, T &value) {
  if constexpr (std::is_arithmetic_v<T>)
    value = json.asNumber<T>();
  else
    forEachMember(value, [&](const char *key, auto &member, auto...) { read(json, key, member); });
}

template <typename T> void read(JsonField json, std::vector<T> &items) {
  for (const JsonField &item : json.items())
    read(item, items.emplace_back());
}

void read(JsonField json, std::shared_ptr<const Record> &record) {
  Record described;
  read(json, described);
  if (!isWellFormed(described))
    throw BadJson("the layout of a struct is invalid");
  record = std::make_shared<const Record>(std::move(described));
}

/// A member that is missing or null keeps its default.
template <typename T> void read(JsonField json, const char *key, T &value) {
  if (const auto member = json.find(key))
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
    if (type.record && (type.kind != Kind::Record || type.indirection != 1))
      malformed("a layout is not that of an array of structs");
    if (extent.known() && (type.indirection == pointersToVoid || !isWellFormed(extent, parameters)))
      malformed("an extent is invalid");
    for (const jit::Extent &dimension : kernel.premises[position].dimensions)
      if (!isWellFormed(dimension, parameters))
        malformed("a dimension is invalid");
    if (!std::has_single_bit(kernel.premises[position].alignment))
      malformed("an alignment is invalid");
    if (kernel.premises[position].itemLength == 0)
      malformed("the items of a span are empty");
  }
  for (const auto &[position, elements, bytes, shape] : kernel.constants)
    if (position >= parameters.size() || bytes.empty() || elements > bytes.size() ||
        bytes.size() != elements * parameters[position].type.element().size())
      malformed("a constant is invalid");
}

/// The text may come from a compiler that a source has subverted, so its depth is bounded.
template <typename Reader> auto parse(std::string_view text, const Reader &reader) {
  try {
    const Json json = readJson(text, {.maxDepth = 16 + 3 * maxRecordDepth, .maxValues = SIZE_MAX});
    return reader(JsonField(json));
  } catch (const std::runtime_error &problem) {
    malformed(problem.what());
  }
}

} // namespace

std::string reportToJson(const Report &report) { return writeJson(write(report)); }

std::string artifactToJson(const Artifact &artifact, std::string_view id) {
  Json json = id.empty() ? Json::object() : Json{{"id", id}};
  json.update(write(artifact.report));
  json["linkage"] = {{"kernels", write(artifact.kernels)},
                     {"features", artifact.features},
                     {"optional_imports", artifact.optionalImports},
                     {"repeatable", artifact.isRepeatable},
                     {"passes", artifact.report.passes}};
  return writeJson(json);
}

Artifact artifactFromJson(std::string_view text, std::string *id) {
  Artifact artifact;
  parse(text, [&](JsonField json) {
    read(json, artifact.report);
    read(json.at("linkage"), "kernels", artifact.kernels);
    read(json.at("linkage"), "features", artifact.features);
    read(json.at("linkage"), "optional_imports", artifact.optionalImports);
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
  return writeJson(json);
}

Error errorFromJson(std::string_view text) {
  return parse(text, [](JsonField json) {
    auto code = ErrorCode::BadOption;
    while (code != ErrorCode::RemoteError && nameOf(code) != json.at("code").asText())
      code = static_cast<ErrorCode>(static_cast<int>(code) + 1);
    std::vector<Diagnostic> diagnostics;
    read(json, "diagnostics", diagnostics);
    return Error(code, json.at("error").asText(std::string::npos), std::move(diagnostics));
  });
}

std::string benchmarkToJson(const Benchmark &benchmark) {
  Json json = {{"function", benchmark.function}, {"cpu", benchmark.cpu}};
  for (const auto &[vectorizer, compileTime, callTime] : benchmark.builds)
    json["vectorizers"][vectorizer] = {{"call_ns", callTime.count()},
                                       {"speedup", benchmark.builds.back().callTime / callTime},
                                       {"compile_ms", milliseconds(compileTime)}};
  return writeJson(json);
}

Benchmark benchmarkFromJson(std::string_view text) {
  return parse(text, [](JsonField json) {
    Benchmark benchmark;
    read(json, "function", benchmark.function);
    read(json, "cpu", benchmark.cpu);
    for (const char *vectorizer : {"own", "llvm", "none"}) {
      const JsonField row = json.at("vectorizers").at(vectorizer);
      Benchmark::Build &build = benchmark.builds.emplace_back();
      build.vectorizer = vectorizer;
      read(row, "compile_ms", build.compileTime);
      build.callTime = decltype(build.callTime)(row.at("call_ns").asNumber<double>());
    }
    return benchmark;
  });
}

std::string callToJson(const CallResult &call, const Timings &timings, const SizeCheck &check,
                       const Arguments &numbers) {
  Json json = {
      {"result", jsonOf(call.result)}, {"outputs", Json::object()}, {"timings", write(timings)}};
  for (const auto &[name, array] : call.outputs)
    json["outputs"][name] = jsonOf(array);
  json["timings"]["run_ms"] = milliseconds(call.time);
  if (!call.printed.empty())
    json["printed"] = call.printed;
  for (const auto &[name, number] : numbers)
    json["numbers"][name] = jsonOf(number);
  return writeJson(json, check);
}

} // namespace lanewise
