#include "server/routes/inference_routes.hpp"

#include "runtime/values/binding.hpp"
#include "server/http/connection.hpp"
#include "server/http/tensor.hpp"
#include "server/routes/pending_call.hpp"
#include "support/element.hpp"
#include "support/json_elements.hpp"
#include "support/quantity.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace lanewise::server {
namespace {

struct Model {
  explicit Model(const Context &context) {
    const auto [id, name] = llvm::StringRef(context.subject).split('.');
    module = context.backend.catalog.find(context.guest, id);
    kernel = &findKernel(module->artifact.kernels, name);
    signature = &kernel->signature;
    checkCallableByName(*signature);
  }

  Catalog::Entry module;
  const jit::Kernel *kernel;
  const Signature *signature;
};

struct Output {
  std::string name;
  /// Null for the return value.
  const Parameter *parameter;
  bool binary = false;
};

std::vector<Output> outputsOf(const Signature &signature) {
  std::vector<Output> outputs;
  if (signature.result.kind != Kind::Void)
    outputs.push_back({"result", nullptr});
  for (const Parameter &parameter : signature.parameters)
    if (isOutput(parameter))
      outputs.push_back({outputName(signature, parameter), &parameter});
  return outputs;
}

/// The outputs that the request asks for, in its order; all of them if it names none.
std::vector<Output> requestedOutputs(const JsonField &body, const Signature &signature) {
  std::vector<Output> all = outputsOf(signature);
  std::vector<std::string_view> names;
  const auto allBinary = parameterOf(body, "binary_data_output");
  for (Output &output : all) {
    output.binary = allBinary && allBinary->asBoolean();
    names.emplace_back(output.name);
  }
  const auto listed = body.find("outputs");
  if (!listed || listed->items().empty())
    return all;

  std::vector<Output> chosen;
  for (const JsonField &item : listed->items()) {
    const std::string &name = item.at("name").asText();
    const auto output = std::ranges::find(all, name, &Output::name);
    if (output == all.end())
      rejectArguments("{} has no output '{:.80}'; {}", signature.name, name,
                      all.empty() ? "ask for none" : suggest(name, names));
    if (std::ranges::count(chosen, name, &Output::name))
      badRequest("the output '{}' is asked for twice; list it once", name);
    if (parameterOf(item, "classification") || parameterOf(item, "shared_memory_region"))
      badRequest("classification and shared memory are not supported; ask for '{}' plainly", name);
    chosen.push_back(*output);
    if (const auto binary = parameterOf(item, "binary_data"))
      chosen.back().binary = binary->asBoolean();
  }
  return chosen;
}

std::optional<std::uint64_t> jsonLength(const Request &request) {
  const auto header = request.header(headerLengthField);
  std::uint64_t length = 0;
  if (header && llvm::StringRef(*header).getAsInteger(10, length))
    badRequest("{} is not a number; give the JSON's length in bytes", headerLengthField);
  return header ? std::optional(length) : std::nullopt;
}

void readElements(Request &request, const TensorHeader &tensor, const Array &array) {
  const std::span buffer(reinterpret_cast<char *>(writableBytes(array)), array.bytes().size());
  if (request.read(buffer) != buffer.size())
    badRequest("the body ends inside '{}'; send all of its {} bytes after the JSON, whose length "
               "goes in {}",
               tensor.name, buffer.size(), headerLengthField);
}

void giveScalar(PendingCall &call, const Parameter &parameter, const TensorHeader &tensor,
                Request &request) {
  const Element element = tensor.elementFor(parameter.type);
  if (element.record || tensor.bytes() != element.size())
    rejectArguments("'{}' is one {}; give it the shape [{}]", parameter.name,
                    parameter.type.spelling, fmt::join(carriedShape<int>(element, {1}), ", "));
  if (tensor.data && !isCarried(element)) {
    checkExact(tensor.data->element(0), parameter.type.kind, parameter.name);
    call.give(parameter, tensor.data->element(0));
    return;
  }
  const Array number = Array::zeros(element, 1);
  if (tensor.data) {
    std::ignore = shapeAs(*tensor.data, tensor.kind, parameter.name);
    storeElements(*tensor.data, number.as(tensor.kind), /*signless=*/false, parameter.name);
  } else {
    readElements(request, tensor, number);
  }
  call.give(parameter, elementAt(number, 0));
}

void giveArray(PendingCall &call, const Parameter &parameter, const TensorHeader &tensor,
               Request &request) {
  const Element element = tensor.elementFor(parameter.type);
  if (tensor.data) {
    call.giveTensor(parameter, element, *tensor.data, tensor.layout);
    return;
  }
  const Layout layout{shapeWithin(tensor.layout.shape, element, tensor.name),
                      tensor.layout.address};
  readElements(request, tensor,
               call.giveArray(parameter, element, tensor.bytes() / element.size(), layout));
}

void giveInputs(PendingCall &call, std::span<const TensorHeader> inputs, const Context &context,
                std::optional<std::uint64_t> start) {
  // A claim that cannot be true is refused before any memory is set aside for it.
  Request &request = context.request;
  std::uint64_t end = start.value_or(request.length.value_or(0));
  for (const TensorHeader &tensor : inputs)
    checkBodySize(end += tensor.data ? 0 : tensor.bytes(), context.backend.config);
  if (request.length.value_or(end) != end)
    badRequest("the body has {} bytes, and the JSON and its binary tensors come to {}; correct "
               "binary_data_size or {}",
               *request.length, end, headerLengthField);

  for (const TensorHeader &tensor : inputs) {
    const Parameter &parameter = findParameter(call.signature(), tensor.name);
    if (parameter.type.indirection)
      giveArray(call, parameter, tensor, request);
    else
      giveScalar(call, parameter, tensor, request);
  }
  if (char extra = 0; request.read({&extra, 1}) != 0)
    badRequest("the body goes on after its last tensor; correct binary_data_size");
}

/// The parameter that a raw body is for: the only const array; where there is none, the only array;
/// and where there is none either, the only number. One that is compiled in does not count.
const Parameter &onlyInput(const jit::Kernel &kernel) {
  const auto rank = [](const Parameter *each) {
    return each->type.indirection + each->type.readOnly;
  };
  std::vector<const Parameter *> inputs;
  for (const auto [position, parameter] : llvm::enumerate(kernel.signature.parameters))
    if (!std::ranges::count(kernel.constants, position, &jit::Kernel::Constant::position))
      inputs.push_back(&parameter);
  const auto best = std::ranges::max_element(inputs, {}, rank);
  if (inputs.empty() || std::ranges::count(inputs, rank(*best), rank) > 1)
    badRequest("with an {} of 0 the body is the kernel's only input, and {} has {}; send JSON that "
               "names the inputs",
               headerLengthField, kernel.signature.spelling, inputs.empty() ? "none" : "several");
  return **best;
}

/// Memory is charged as the bytes come, since a body in chunks states no length.
std::string readWholeBody(const Context &context) {
  constexpr std::size_t step = std::size_t{64} << 10;
  std::string bytes;
  for (std::size_t count = step; count == step;) {
    // Twice the size, for the moment when the storage moves.
    context.lease.grow(2 * step);
    const std::size_t start = bytes.size();
    bytes.resize(start + step);
    count = context.request.read(std::span(bytes).subspan(start));
    bytes.resize(start + count);
  }
  return bytes;
}

void giveRawInput(PendingCall &call, const Parameter &parameter, const Context &context) {
  const Element element =
      parameter.type.kind == Kind::Void ? Kind::UInt8 : parameter.type.element();
  const std::string bytes = readWholeBody(context);
  const bool isArray = parameter.type.indirection;
  if (isArray ? bytes.size() % element.size() != 0 : bytes.size() != element.size())
    rejectArguments("the body has {} bytes, and '{}' takes {} {}; send {} bytes{}", bytes.size(),
                    parameter.name, isArray ? "elements of" : "one", nameOf(element),
                    element.size(), isArray ? " for each" : "");
  if (isArray)
    std::ranges::copy(
        std::as_bytes(std::span(bytes)),
        writableBytes(call.giveArray(parameter, element, bytes.size() / element.size())));
  else
    call.give(parameter, loadNumber(element.kind, bytes.data()));
}

/// The JSON that a raw request stands for, apart from its input: every output comes in binary.
Json rawRequest() {
  return {{"inputs", Json::array()}, {"parameters", {{"binary_data_output", true}}}};
}

/// An output keeps the shape in which it was given.
std::vector<std::size_t> shapeOf(const Output &output, const Array &array,
                                 std::span<const TensorHeader> inputs) {
  for (const TensorHeader &tensor : inputs)
    if (output.parameter && tensor.name == output.parameter->name)
      return tensor.layout.shape;
  return carriedShape<std::size_t>(array.element(), {array.size()});
}

} // namespace

Response getServerMetadata(const Context & /*context*/) {
  return Response(writeJson({{"name", "lanewise"},
                             {"version", version()},
                             {"extensions", Json::array({"binary_tensor_data"})}}));
}

Response getModel(const Context &context) {
  const Model model(context);
  const auto describe = [](std::string_view name, const Type &type) {
    return describeTensor(name, type.element(),
                          carriedShape<std::int64_t>(type.element(), {type.indirection ? -1 : 1}));
  };
  Json json = {{"name", context.subject},
               {"platform", "lanewise"},
               {"inputs", Json::array()},
               {"outputs", Json::array()}};
  for (const Parameter &parameter : model.signature->parameters)
    json["inputs"].push_back(describe(parameter.name, parameter.type));
  for (const Output &output : outputsOf(*model.signature))
    json["outputs"].push_back(
        describe(output.name, output.parameter ? output.parameter->type : model.signature->result));
  return Response(writeJson(json));
}

Response getModelReady(const Context &context) {
  checkHostRuns(Model(context).module->artifact);
  return Response(writeJson({{"name", context.subject}, {"ready", true}}));
}

Response postInfer(const Context &context) {
  const Model model(context);
  const Signature &signature = *model.signature;
  const std::optional<std::uint64_t> length = jsonLength(context.request);
  const bool isRaw = length == 0U;
  const Json json = isRaw ? rawRequest() : context.readBody({}, length);
  const JsonField body(json);
  const std::vector<Output> outputs = requestedOutputs(body, signature);
  Json answer = {{"model_name", context.subject}};
  if (const auto id = body.find("id"))
    answer["id"] = id->asText();
  std::vector<TensorHeader> inputs;
  for (const JsonField &item : body.at("inputs").items())
    inputs.emplace_back(item);
  PendingCall pending(context, model.module, model.kernel->scope + signature.name);
  if (isRaw)
    giveRawInput(pending, onlyInput(*model.kernel), context);
  else
    giveInputs(pending, inputs, context, length);
  const CallResult call = pending.run();

  answer["parameters"]["run_ms"] = jsonOf(milliseconds(call.time));
  if (!call.printed.empty())
    answer["parameters"]["printed"] = call.printed;
  Json &tensors = answer["outputs"] = Json::array();
  Response response;
  for (const Output &output : outputs) {
    const Array array = output.parameter ? call.outputs.at(output.parameter->name)
                                         : scalarArray(call.result, signature.result.kind);
    const Layout layout{shapeOf(output, array, inputs), {}};
    if (output.binary) {
      tensors.push_back(binaryTensor(output.name, array, layout));
      response.tensors.push_back(array);
    } else {
      tensors.push_back(describeTensor(output.name, array.element(), layout.shape));
      tensors.back()["data"] = jsonOf(array.as(carrierOf(array.element())), Booleans::AsWords);
    }
    // The protocol's parameters are numbers and texts.
    if (array.shape().size() > 1)
      tensors.back()["parameters"]["stated_shape"] = fmt::to_string(fmt::join(array.shape(), ","));
  }
  response.body = writeJson(answer, context.outputCheck());
  if (!response.tensors.empty()) {
    response.contentType = "application/octet-stream";
    response.headers.emplace_back(headerLengthField, fmt::to_string(response.body.size()));
  }
  return response;
}

} // namespace lanewise::server
