#include "runtime/json.hpp"

#include "runtime/number.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace lanewise {
namespace {

using Json = nlohmann::ordered_json;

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
          {"compile_ms", milliseconds(timings.total)}};
}

Json toJson(const Parameter &parameter) {
  return {{"name", parameter.name},
          {"type", parameter.type.spelling},
          {"kind", nameOf(parameter.type.kind)},
          {"indirection", parameter.type.indirection},
          {"read_only", parameter.type.readOnly},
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

Json toJson(const Diagnostic &diagnostic) {
  constexpr std::array severities = {"note", "warning", "error"};
  return {{"severity", severities.at(static_cast<std::size_t>(diagnostic.severity))},
          {"file", diagnostic.file},
          {"line", diagnostic.line},
          {"column", diagnostic.column},
          {"message", diagnostic.message}};
}

Json toJson(const Signature &signature);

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
          {"parameters", toJson(signature.parameters)}};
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

std::string reportToJson(const Report &report) {
  return dump({{"loops", toJson(report.loops)},
               {"rewrites", toJson(report.rewrites)},
               {"functions", toJson(report.kernels)},
               {"diagnostics", toJson(report.diagnostics)},
               {"cpu", report.cpu},
               {"timings", toJson(report.timings)}});
}

// Arrays go straight to text: a JSON tree would take 16 bytes for each element first.
std::string callToJson(const CallResult &call, const Timings &timings) {
  std::string text = fmt::format(R"({{"result":{},"outputs":{{)", numberToJson(call.result));
  const char *separator = "";
  for (const auto &[name, array] : call.outputs) {
    text += fmt::format("{}{}:[", std::exchange(separator, ","), textToJson(name));
    for (std::size_t index = 0; index < array.size(); ++index)
      text.append(index ? "," : "").append(numberToJson(elementAt(array, index)));
    text += ']';
  }
  Json times = toJson(timings);
  times["run_ms"] = milliseconds(call.time);
  text += fmt::format(R"(}},"timings":{}}})", dump(times));
  return text;
}

} // namespace lanewise
