#include "server/routes/kernel_routes.hpp"

#include "runtime/engine/json_forms.hpp"
#include "runtime/trial/repeater.hpp"
#include "runtime/values/binding.hpp"
#include "server/routes/pending_call.hpp"
#include "support/json_elements.hpp"
#include "support/number.hpp"
#include "support/rejection.hpp"

#include <llvm/Support/Base64.h>

#include <algorithm>

namespace lanewise::server {
namespace {

void setOption(Options &options, const JsonField &value) {
  if (value->is_number() || (value->is_binary() && !value.numbers()))
    options.set(value.key(), formatNumber(value.number(), Kind::Float64));
  else if (value->is_boolean())
    options.set(value.key(), value.asBoolean() ? "on" : "off");
  else
    options.set(value.key(),
                value.key() == "prelude" ? value.asText(jit::maxSourceBytes) : value.asText());
}

Options optionsIn(const JsonField &body) {
  Options options;
  if (const auto given = body.find("options"))
    for (const JsonField &option : given->members())
      for (const JsonField &value : option->is_array() ? option.items() : std::vector{option})
        setOption(options, value);
  if (const auto language = body.find("language"))
    setOption(options, *language);
  // A recipe drops those that do not change the code.
  sandbox::checkOptions(options, /*readsFiles=*/false);
  return options;
}

Recipe recipeIn(const JsonField &body, const Context &context) {
  const Config &config = context.backend.config;
  std::vector<char> decoded;
  std::string_view source;
  if (const auto encoded = body.find("source_base64")) {
    if (body.find("source"))
      badRequest("there is both a 'source' and a 'source_base64'; give one");
    if (llvm::errorToBool(llvm::decodeBase64(encoded->asText(config.maxBody), decoded)))
      badRequest("'source_base64' is not Base64; encode it with padding, on one line");
    source = {decoded.data(), decoded.size()};
  } else {
    source = body.at("source").asText(config.maxBody);
  }
  context.checkSourceSize("the source is", source.size());
  Recipe recipe(source, optionsIn(body));
  context.checkSourceSize("the options are", recipe.bytes().size() - source.size());
  return recipe;
}

Json readCall(const Context &context) {
  return context.readBody(
      {"source", "source_base64", "id", "language", "options", "function", "args", "values"});
}

/// The module that the body of a run or a benchmark is about.
Catalog::Entry moduleIn(const JsonField &body, const Context &context) {
  Backend &backend = context.backend;
  const auto id = body.find("id");
  if (!id)
    return backend.catalog.compile(context.guest, recipeIn(body, context));
  if (body.find("source") || body.find("source_base64"))
    badRequest("there is both an 'id' and a source; give one");
  Catalog::Entry entry = backend.catalog.find(context.guest, id->asText());
  const Options overrides = optionsIn(body);
  return overrides.settings().empty()
             ? entry
             : backend.catalog.compile(context.guest, entry->recipe.with(overrides));
}

std::string_view functionIn(const JsonField &body) {
  const auto function = body.find("function");
  return function ? function->asText() : std::string_view();
}

[[noreturn]] void reject(const Parameter &parameter, std::string_view remedy) {
  rejectArguments("bad value for '{}', which is {}; {}", parameter.name, parameter.type.spelling,
                  remedy);
}

void giveText(PendingCall &call, const Parameter &parameter, const std::string &text) {
  const Kind kind = parameter.type.kind == Kind::Void ? Kind::UInt8 : parameter.type.kind;
  if (!isByte(kind))
    reject(parameter, "give a list of numbers, since a string is an array of bytes");
  const Array array = call.giveArray(parameter, kind, text.size() + needsTerminator(parameter));
  std::ranges::copy(std::as_bytes(std::span(text)), writableBytes(array));
}

void giveTyped(PendingCall &call, const Parameter &parameter, const JsonField &value) {
  value.allowOnly({"type", "data", "shape", "address"});
  const Kind kind = kindNamed(value.at("type").asText());
  const JsonNumbers *numbers = value.at("data").numbers();
  if ((sizeOf(kind) == 0 && kind != Kind::Record) || !numbers)
    reject(parameter, R"(write a typed array as {"type": "float32", "data": [1, 2, 3]})");
  Layout layout;
  if (const auto shape = value.find("shape"))
    for (const JsonField &length : shape->items())
      layout.shape.push_back(length.asCount());
  if (const auto address = value.find("address"))
    layout.address = address->asCount();
  if (kind != Kind::Record) {
    call.giveArray(parameter, kind, *numbers, std::move(layout));
  } else if (numbers->holdsRecords() && parameter.type.record) {
    call.giveArray(parameter, parameter.type.record, *numbers, std::move(layout));
  } else {
    const Element records = recordsFor(
        parameter.type, layout.shape.empty() ? numbers->shape : layout.shape, parameter.name);
    call.giveTensor(parameter, records, *numbers, std::move(layout));
  }
}

/// A complex number may be a list of its two parts.
Value numberIn(const JsonField &value, const Parameter &parameter) {
  const JsonNumbers *parts = value.numbers();
  if (!parts || !isComplex(parameter.type.kind))
    return value.number();
  if (parts->holdsRecords() || parts->shape != std::vector<std::size_t>{2})
    reject(parameter, "give a real number, or a list of its two parts");
  const Array number = Array::zeros(parameter.type.kind, 1);
  storeElements(*parts, number, /*signless=*/false, parameter.name);
  return elementAt(number, 0);
}

void giveArguments(PendingCall &call, const JsonField &body) {
  if (const auto values = body.find("values")) {
    std::vector<std::pair<std::string, std::string>> texts;
    for (const JsonField &value : values->members())
      texts.emplace_back(value.key(), value.asText(std::size_t{1} << 20));
    call.giveTexts(texts);
  }
  const auto arguments = body.find("args");
  for (const JsonField &value : arguments ? arguments->members() : std::vector<JsonField>()) {
    const Parameter &parameter = findParameter(call.signature(), value.key());
    if (!parameter.type.indirection) {
      const Value number = numberIn(value, parameter);
      checkExact(number, parameter.type.kind, parameter.name);
      call.give(parameter, number);
    } else if (value->is_string()) {
      giveText(call, parameter, value.asText(std::string::npos));
    } else if (value->is_object() && parameter.type.record &&
               !(value.find("type") && value.at("type")->is_string())) {
      reject(parameter, "give a list of objects, even for one struct");
    } else if (value->is_object()) {
      giveTyped(call, parameter, value);
    } else if (!value.numbers()) {
      reject(parameter, "give a list of numbers");
    } else if (parameter.type.kind == Kind::Void) {
      reject(parameter, R"(state its elements' type, as in {"type": "float32", "data": [1, 2]})");
    } else {
      call.giveArray(parameter, parameter.type.element(), *value.numbers());
    }
  }
}

Response describe(const Compiled &compiled) {
  return Response(artifactToJson(compiled.artifact, compiled.recipe.id()));
}

} // namespace

Response postRun(const Context &context) {
  const Json json = readCall(context);
  const JsonField body(json);
  const Catalog::Entry module = moduleIn(body, context);
  PendingCall call(context, module, functionIn(body));
  giveArguments(call, body);
  const CallResult result = call.run();
  return Response(callToJson(result, module->artifact.report.timings, context.outputCheck(),
                             body.find("values") ? call.numbers() : Arguments()));
}

Response postBench(const Context &context) {
  Backend &backend = context.backend;
  const Json json = readCall(context);
  const JsonField body(json);
  const Catalog::Entry module = moduleIn(body, context);
  PendingCall pending(context, module, functionIn(body), /*alignment=*/64);
  giveArguments(pending, body);
  const sandbox::SharedCall call = pending.bind();
  // The worker keeps a copy of the outputs, to restore them between batches.
  for (const auto &[name, array] : resultOf(pending.signature(), call.values, {}).outputs)
    context.lease.grow(array.bytes().size());

  std::vector<Catalog::Entry> entries;
  std::vector<const Artifact *> builds;
  for (const std::string_view vectorizer : benchmarkedVectorizers) {
    entries.push_back(
        backend.catalog.compile(context.guest, module->recipe.with({{"vectorizer", vectorizer}})));
    builds.push_back(&entries.back()->artifact);
  }
  const Catalog::Entry repeater = backend.catalog.compile(
      context.guest, {repeaterSource(pending.signature()), repeaterOptions()});
  const Gate::Place place(backend.runs, context.guest);
  return Response(benchmarkToJson(backend.supervisor.measure(builds, repeater->artifact, call)));
}

Response postKernel(const Context &context) {
  const Json json = context.readBody({"source", "source_base64", "language", "options"});
  const JsonField body(json);
  return describe(*context.backend.catalog.add(context.guest, recipeIn(body, context)));
}

Response getKernel(const Context &context) {
  return describe(*context.backend.catalog.find(context.guest, context.subject));
}

Response getCode(const Context &context, Format format) {
  Catalog &catalog = context.backend.catalog;
  Catalog::Entry entry = catalog.find(context.guest, context.subject);
  if (format != Format::Object)
    entry = catalog.compile(context.guest, entry->recipe, format);
  context.outputCheck()(entry->artifact.code.size());
  return Response(entry->artifact.code, format == Format::Object ? "application/octet-stream"
                                                                 : "text/plain; charset=utf-8");
}

} // namespace lanewise::server
