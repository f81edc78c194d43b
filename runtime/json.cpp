#include "runtime/json.hpp"

#include "runtime/number.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace lanewise {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 3> severities = {"note", "warning", "error"};

std::string dump(const Json &json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

double milliseconds(std::chrono::duration<double, std::milli> time) { return time.count(); }

Json textOrNull(const std::string &text) { return text.empty() ? Json() : Json(text); }

Json toJson(const Timings &timings) {
  return {{"frontend_ms", milliseconds(timings.frontend)},
          {"optimize_ms", milliseconds(timings.optimize)},
          {"vectorize_ms", milliseconds(timings.vectorize)},
          {"codegen_ms", milliseconds(timings.codegen)},
          {"link_ms", milliseconds(timings.link)},
          {"compile_ms", milliseconds(timings.total)},
          {"cached", timings.cached}};
}

Json toJson(const jit::Extent::Step &step) { return {step.op, step.operand}; }

Json toJson(const jit::Kernel::Constant &constant) {
  return {{"position", constant.position}, {"count", constant.count}, {"bytes", constant.bytes}};
}

Json toJson(const Parameter &parameter) {
  return {{"name", parameter.name},
          {"type", parameter.type.spelling},
          {"kind", nameOf(parameter.type.kind)},
          {"indirection", parameter.type.indirection},
          {"read_only", parameter.type.readOnly},
          {"size", parameter.type.size},
          {"extent", textOrNull(parameter.extent)}};
}

Json toJson(const LoopReport &loop) {
  Json json = {{"function", loop.function},
               {"file", loop.file},
               {"line", loop.line},
               {"column", loop.column},
               {"header", textOrNull(loop.header)},
               {"depth", loop.depth},
               {"vectorized", loop.vectorized},
               {"width", loop.width},
               {"interleave", loop.interleave},
               {"techniques", loop.techniques},
               {"code", textOrNull(loop.code)},
               {"reason", textOrNull(loop.reason)},
               {"hint", textOrNull(loop.hint)}};
  if (!loop.plan.empty()) {
    json["plan"] = loop.plan;
    json["plan_graph"] = loop.planGraph;
  }
  return json;
}

Json toJson(const RewriteReport &rewrite) {
  return {{"pass", rewrite.pass},
          {"function", rewrite.function},
          {"file", rewrite.file},
          {"line", rewrite.line},
          {"column", rewrite.column},
          {"subject", rewrite.subject},
          {"applied", rewrite.applied},
          {"width", rewrite.width},
          {"techniques", rewrite.techniques},
          {"code", textOrNull(rewrite.code)},
          {"reason", textOrNull(rewrite.reason)},
          {"hint", textOrNull(rewrite.hint)}};
}

Json toJson(const StageReport &stage) {
  return {
      {"pass", stage.pass}, {"function", textOrNull(stage.function)}, {"ir", textOrNull(stage.ir)}};
}

Json toJson(const Diagnostic &diagnostic) {
  return {{"severity", severities.at(static_cast<std::size_t>(diagnostic.severity))},
          {"file", diagnostic.file},
          {"line", diagnostic.line},
          {"column", diagnostic.column},
          {"message", diagnostic.message},
          {"rendered", diagnostic.rendered}};
}

Json toJson(const Signature &signature);
Json toJson(const jit::Extent &extent);
Json toJson(const jit::Kernel &kernel);

template <typename T> Json toJson(const std::vector<T> &items) {
  Json json = Json::array();
  for (const T &item : items)
    json.push_back(toJson(item));
  return json;
}

Json toJson(const Signature &signature) {
  return {{"name", signature.name},
          {"declaration", signature.spelling},
          {"result", signature.result.spelling},
          {"result_kind", nameOf(signature.result.kind)},
          {"result_indirection", signature.result.indirection},
          {"result_read_only", signature.result.readOnly},
          {"result_size", signature.result.size},
          {"parameters", toJson(signature.parameters)},
          {"variadic", signature.variadic},
          {"inferred", signature.inferred}};
}

Json toJson(const jit::Extent &extent) { return toJson(extent.steps); }

Json toJson(const jit::Kernel &kernel) {
  return {{"symbol", kernel.symbol},
          {"c_convention", kernel.usesCConvention},
          {"extents", toJson(kernel.extents)},
          {"constants", toJson(kernel.constants)}};
}

Json toJson(const Report &report) {
  Json json = {{"loops", toJson(report.loops)},
               {"rewrites", toJson(report.rewrites)},
               {"functions", toJson(report.kernels)},
               {"diagnostics", toJson(report.diagnostics)},
               {"cpu", report.cpu},
               {"tuned", report.tuned},
               {"timings", toJson(report.timings)}};
  if (!report.stages.empty())
    json["stages"] = toJson(report.stages);
  return json;
}

// Reading, in the same order. A member that is missing or null keeps its default.

[[noreturn]] void malformed(std::string_view cause) {
  throw Error(ErrorCode::RemoteError,
              fmt::format("cannot understand the description of a module or a result: {}; use the "
                          "same release of Lanewise at both ends",
                          cause));
}

template <typename T> void read(const Json &json, T &value) { json.get_to(value); }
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

void read(const Json &json, Timings &timings) {
  read(json, "frontend_ms", timings.frontend);
  read(json, "optimize_ms", timings.optimize);
  read(json, "vectorize_ms", timings.vectorize);
  read(json, "codegen_ms", timings.codegen);
  read(json, "link_ms", timings.link);
  read(json, "compile_ms", timings.total);
  read(json, "cached", timings.cached);
}

void read(const Json &json, jit::Extent::Step &step) {
  json.at(0).get_to(step.op);
  json.at(1).get_to(step.operand);
}

void read(const Json &json, jit::Kernel::Constant &constant) {
  read(json, "position", constant.position);
  read(json, "count", constant.count);
  read(json, "bytes", constant.bytes);
}

void read(const Json &json, Parameter &parameter) {
  read(json, "name", parameter.name);
  read(json, "type", parameter.type.spelling);
  read(json, "kind", parameter.type.kind);
  read(json, "indirection", parameter.type.indirection);
  read(json, "read_only", parameter.type.readOnly);
  read(json, "size", parameter.type.size);
  read(json, "extent", parameter.extent);
}

void read(const Json &json, LoopReport &loop) {
  read(json, "function", loop.function);
  read(json, "file", loop.file);
  read(json, "line", loop.line);
  read(json, "column", loop.column);
  read(json, "header", loop.header);
  read(json, "depth", loop.depth);
  read(json, "vectorized", loop.vectorized);
  read(json, "width", loop.width);
  read(json, "interleave", loop.interleave);
  read(json, "techniques", loop.techniques);
  read(json, "code", loop.code);
  read(json, "reason", loop.reason);
  read(json, "hint", loop.hint);
  read(json, "plan", loop.plan);
  read(json, "plan_graph", loop.planGraph);
}

void read(const Json &json, RewriteReport &rewrite) {
  read(json, "pass", rewrite.pass);
  read(json, "function", rewrite.function);
  read(json, "file", rewrite.file);
  read(json, "line", rewrite.line);
  read(json, "column", rewrite.column);
  read(json, "subject", rewrite.subject);
  read(json, "applied", rewrite.applied);
  read(json, "width", rewrite.width);
  read(json, "techniques", rewrite.techniques);
  read(json, "code", rewrite.code);
  read(json, "reason", rewrite.reason);
  read(json, "hint", rewrite.hint);
}

void read(const Json &json, StageReport &stage) {
  read(json, "pass", stage.pass);
  read(json, "function", stage.function);
  read(json, "ir", stage.ir);
}

void read(const Json &json, Diagnostic &diagnostic) {
  read(json, "severity", diagnostic.severity);
  read(json, "file", diagnostic.file);
  read(json, "line", diagnostic.line);
  read(json, "column", diagnostic.column);
  read(json, "message", diagnostic.message);
  read(json, "rendered", diagnostic.rendered);
}

void read(const Json &json, Signature &signature) {
  read(json, "name", signature.name);
  read(json, "declaration", signature.spelling);
  read(json, "result", signature.result.spelling);
  read(json, "result_kind", signature.result.kind);
  read(json, "result_indirection", signature.result.indirection);
  read(json, "result_read_only", signature.result.readOnly);
  read(json, "result_size", signature.result.size);
  read(json, "parameters", signature.parameters);
  read(json, "variadic", signature.variadic);
  read(json, "inferred", signature.inferred);
}

void read(const Json &json, jit::Extent &extent) { read(json, extent.steps); }

void read(const Json &json, jit::Kernel &kernel) {
  read(json, "symbol", kernel.symbol);
  read(json, "c_convention", kernel.usesCConvention);
  read(json, "extents", kernel.extents);
  read(json, "constants", kernel.constants);
}

void read(const Json &json, Report &report) {
  read(json, "loops", report.loops);
  read(json, "rewrites", report.rewrites);
  read(json, "stages", report.stages);
  read(json, "functions", report.kernels);
  read(json, "diagnostics", report.diagnostics);
  read(json, "cpu", report.cpu);
  read(json, "tuned", report.tuned);
  read(json, "timings", report.timings);
}

template <typename T> void read(const Json &json, std::vector<T> &items) {
  for (const Json &item : json)
    read(item, items.emplace_back());
}

template <typename T> void read(const Json &json, const char *key, T &value) {
  if (const auto member = json.find(key); member != json.end() && !member->is_null())
    read(*member, value);
}

/// Whether the extent is safe to evaluate.
bool isWellFormed(const jit::Extent &extent, std::size_t parameterCount) {
  using Op = jit::Extent::Op;
  std::size_t depth = 0;
  for (const auto [op, operand] : extent.steps) {
    const bool isLeaf = op == Op::Constant || op == Op::Parameter;
    const std::size_t taken = isLeaf ? 0 : 2 + (op == Op::Select);
    if (depth < taken || (op == Op::Parameter && std::cmp_greater_equal(operand, parameterCount)))
      return false;
    depth = depth - taken + 1;
  }
  return depth <= 1;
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

std::string reportToJson(const Report &report) { return dump(toJson(report)); }

std::string artifactToJson(const Artifact &artifact, std::string_view id) {
  Json json = id.empty() ? Json::object() : Json{{"id", id}};
  json.update(toJson(artifact.report));
  json["linkage"] = {{"kernels", toJson(artifact.kernels)},
                     {"features", artifact.features},
                     {"passes", artifact.report.passes}};
  return dump(json);
}

Artifact artifactFromJson(std::string_view text, std::string *id) {
  Artifact artifact;
  parse(text, [&](const Json &json) {
    read(json, artifact.report);
    read(json.at("linkage"), "kernels", artifact.kernels);
    read(json.at("linkage"), "features", artifact.features);
    read(json.at("linkage"), "passes", artifact.report.passes);
    if (id)
      read(json, "id", *id);
  });
  if (artifact.kernels.size() != artifact.report.kernels.size())
    malformed("the lists of kernels differ");
  for (std::size_t index = 0; index < artifact.kernels.size(); ++index) {
    jit::Kernel &kernel = artifact.kernels[index];
    kernel.signature = artifact.report.kernels[index];
    const std::size_t count = kernel.signature.parameters.size();
    if (kernel.extents.size() != count ||
        !std::ranges::all_of(kernel.extents, [&](auto &each) { return isWellFormed(each, count); }))
      malformed("an extent is invalid");
    for (const auto &[position, elements, bytes] : kernel.constants)
      if (position >= count || bytes.empty() || elements > bytes.size() ||
          bytes.size() != elements * sizeOf(kernel.signature.parameters[position].type.kind))
        malformed("a constant is invalid");
  }
  return artifact;
}

std::string errorToJson(std::string_view message, std::string_view code,
                        std::span<const Diagnostic> diagnostics) {
  Json json = {{"error", message}, {"code", code}};
  for (const Diagnostic &diagnostic : diagnostics)
    json["diagnostics"].push_back(toJson(diagnostic));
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
  Json times = toJson(timings);
  times["run_ms"] = milliseconds(call.time);
  text += fmt::format(R"(}},"timings":{})", dump(times));
  if (!call.printed.empty())
    text += R"(,"printed":)" + textToJson(call.printed);
  text += '}';
  return text;
}

} // namespace lanewise
