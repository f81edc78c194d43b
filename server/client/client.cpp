#include "runtime/engine/json_forms.hpp"
#include "runtime/values/binding.hpp"
#include "runtime/values/overlap.hpp"
#include "server/client/transport.hpp"
#include "server/http/message.hpp"
#include "server/http/tensor.hpp"
#include "support/dimensions.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"

#include <lanewise/client.hpp>

#include <llvm/Support/Base64.h>

#include <algorithm>
#include <sstream>

namespace lanewise {
namespace {

using server::Body;

/// The body of POST /v1/kernels. Base64 carries bitcode and text of any encoding alike.
Body compileRequest(std::string_view source, const Options &options) {
  std::map<std::string, std::vector<std::string>> values;
  for (const auto &[name, value] : options.settings())
    values[name].push_back(value);
  return {writeJson({{"source_base64", llvm::encodeBase64(source)}, {"options", values}}), {}};
}

/// A number goes in the widest type of its sort, and the server checks that it fits.
Array asTensor(std::string_view name, const Value &value) {
  if (const auto *array = std::get_if<Array>(&value))
    return *array;
  if (std::holds_alternative<std::monostate>(value))
    rejectArguments("'{}' has no value; give it a number or an array", name);
  return std::visit([&]<typename T>(const T &) { return scalarArray(value, kindOf<T>()); }, value);
}

/// Refuses what would look right to the server once it is a tensor.
void checkForms(const Signature &signature, const Arguments &arguments) {
  for (const Parameter &parameter : signature.parameters) {
    const auto given = arguments.find(parameter.name);
    if (given == arguments.end())
      continue;
    const auto *array = std::get_if<Array>(&given->second);
    std::string_view remedy;
    if (!array != !parameter.type.indirection)
      remedy = array ? "a number" : "an array";
    else if (array && array->readOnly() && isOutput(parameter))
      remedy = "a writable array";
    if (!remedy.empty())
      rejectArguments("'{}' is {}; give it {}", parameter.name, parameter.type.spelling, remedy);
    if (array && parameter.type.record && !servesAs(array->element(), parameter.type.record))
      rejectElements(parameter.name, parameter.type.record, array->element());
  }
}

/// The addresses that a request states: for arrays that overlap, and for those that are null.
class Addresses {
public:
  explicit Addresses(Arguments arguments) : arguments_(std::move(arguments)) {
    std::vector<Placed> arrays;
    for (auto &[name, value] : arguments_)
      if (auto *array = std::get_if<Array>(&value); array && addressOf(*array))
        arrays.emplace_back(*array);
      else if (array)
        stated_[array] = 0;
    // Of the true addresses, the server learns only the distances and the elements' alignment.
    constexpr std::uint64_t word = alignof(Int128);
    std::uint64_t next = word;
    for (const auto &[first, end, members] : clustersOf(std::move(arrays))) {
      if (members.size() == 1)
        continue;
      const std::uint64_t origin = first - first % word;
      for (const auto &[array, start] : members)
        stated_[array] = next + (start - origin);
      next += ((end - origin) / word + 2) * word;
    }
  }
  Addresses(const Addresses &) = delete;
  Addresses &operator=(const Addresses &) = delete;

  [[nodiscard]] std::optional<std::uint64_t> of(const std::string &name) const {
    const auto found = stated_.find(std::get_if<Array>(&arguments_.at(name)));
    return found == stated_.end() ? std::nullopt : std::optional(found->second);
  }

private:
  Arguments arguments_;
  std::map<const Array *, std::uint64_t> stated_;
};

Body inferRequest(const Arguments &arguments) {
  const Addresses addresses(arguments);
  std::vector<Array> tensors;
  Json inputs = Json::array();
  for (const auto &[name, value] : arguments) {
    const Array &tensor = tensors.emplace_back(asTensor(name, value));
    inputs.push_back(server::binaryTensor(
        name, tensor,
        {server::carriedShape(tensor.element(), dimensionsOf(tensor)), addresses.of(name)}));
    inputs.back()["parameters"]["type"] = nameOf(tensor.kind());
  }
  Body body;
  body.bytes = writeJson({{"inputs", inputs}, {"parameters", {{"binary_data_output", true}}}});
  body.jsonLength = body.bytes.size();
  for (const Array &tensor : tensors)
    body.bytes.append(reinterpret_cast<const char *>(tensor.bytes().data()), tensor.bytes().size());
  return body;
}

/// As /v1/bench takes it. Structs go as rows of bytes, since their fields may not be known.
Json typedArray(const Array &array) {
  const bool asBytes = array.kind() == Kind::Record;
  return {{"type", nameOf(array.kind())},
          {"shape", asBytes ? server::carriedShape(array.element(), dimensionsOf(array))
                            : dimensionsOf(array)},
          {"data", jsonOf(asBytes ? array.as(Kind::UInt8) : array)}};
}

/// Nothing is written to the caller's arrays until the whole answer has been checked.
CallResult readInferAnswer(const Body &answer, const Signature &signature, const Arguments &given) {
  std::string_view rest = answer.bytes;
  const std::string_view json = rest.substr(0, answer.jsonLength.value_or(rest.size()));
  rest.remove_prefix(json.size());
  const Json tree = readJson(json, {.maxDepth = 8});
  const JsonField root(tree);
  std::map<std::string, Array> tensors;
  std::map<std::string, std::vector<std::size_t>> shapes;
  for (const JsonField &item : root.at("outputs").items()) {
    const server::TensorHeader header(item);
    if (header.bytes() > rest.size())
      server::badRequest("'{}' is cut short", header.name);
    tensors.emplace(header.name, Array(header.kind, rest.data(), header.size));
    rest.remove_prefix(header.bytes());
    const auto parameters = item.find("parameters");
    if (const auto stated = parameters ? parameters->find("stated_shape") : std::nullopt) {
      std::istringstream lengths(stated->asText());
      for (std::size_t length = 0; lengths >> length; lengths.ignore())
        shapes[header.name].push_back(length);
    }
  }
  const auto take = [&](const std::string &name) {
    if (!tensors.contains(name))
      server::badRequest("'{}' is missing", name);
    return tensors.at(name);
  };

  CallResult call;
  std::vector<std::pair<Array, Array>> copies;
  for (const Parameter &parameter : signature.parameters) {
    if (!isOutput(parameter))
      continue;
    const Array from = take(server::outputName(signature, parameter));
    const auto own = given.find(parameter.name);
    const Element element =
        server::isCarried(parameter.type.element()) ? parameter.type.element() : from.element();
    Array to = own == given.end() ? Array::zeros(element, from.as(element).size())
                                  : std::get<Array>(own->second);
    if (parameter.type.record)
      to = to.as(element).withShape(to.shape());
    if (to.bytes().size() != from.bytes().size())
      server::badRequest("'{}' has changed its length", parameter.name);
    if (const auto stated = shapes.find(server::outputName(signature, parameter));
        stated != shapes.end())
      to = to.withShape(stated->second);
    call.outputs.emplace(parameter.name, to);
    copies.emplace_back(from, to);
  }
  if (const Kind kind = signature.result.kind; kind != Kind::Void) {
    if (take("result").bytes().size() != sizeOf(kind))
      server::badRequest("'result' is not one {}", nameOf(kind));
    call.result = elementAt(take("result").as(kind), 0);
  }
  const JsonField parameters = root.at("parameters");
  call.time = std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double, std::milli>(parameters.at("run_ms").asNumber<double>()));
  if (const auto printed = parameters.find("printed"))
    call.printed = printed->asText(json.size());
  for (const auto &[from, to] : copies)
    copyUntrusted(from, to);
  return call;
}

} // namespace

struct __attribute__((visibility("hidden"))) Client::State : server::Transport {
  using Transport::Transport;
};

struct __attribute__((visibility("hidden"))) RemoteModule::State {
  State(std::shared_ptr<server::Transport> transport, Body request, std::string description)
      : transport(std::move(transport)), request(std::move(request)),
        description(std::move(description)),
        report(artifactFromJson(this->description, &id).report) {}

  /// Makes a request about this module, once more if the server has to be told of it again.
  template <typename Request> Body insist(const Request &attempt) const {
    try {
      return attempt();
    } catch (const Error &error) {
      if (error.code() != ErrorCode::UnknownKernel || request.bytes.empty())
        throw;
    }
    transport->post("/v1/kernels", request);
    return attempt();
  }

  std::shared_ptr<server::Transport> transport;
  /// What compiled it. Empty for a module that was found by its id.
  Body request;
  std::string description;
  std::string id;
  Report report;
};

Client::Client(std::string_view url, const ClientSettings &settings)
    : state_(std::make_shared<State>(url, settings)) {}

RemoteModule Client::compile(std::string_view source, const Options &options) const {
  Body request = compileRequest(source, options);
  Body answer = state_->post("/v1/kernels", request);
  return RemoteModule(
      std::make_shared<RemoteModule::State>(state_, std::move(request), std::move(answer.bytes)));
}

RemoteModule Client::find(std::string_view id) const {
  return RemoteModule(std::make_shared<RemoteModule::State>(
      state_, Body(), state_->get("/v1/kernels/" + server::percentEncoded(id)).bytes));
}

Module Client::load(const Engine &engine, std::string_view source, const Options &options) const {
  Options forHere{{"cpu", hostCpu()}};
  for (const auto &[name, value] : options.settings())
    forHere.set(name, name == "cpu" && value == "native" ? hostCpu() : value);
  const RemoteModule module = compile(source, forHere);
  return engine.load(module.code(Format::Object), module.state_->description);
}

const std::string &RemoteModule::id() const { return state_->id; }

const Report &RemoteModule::report() const { return state_->report; }

const Signature &RemoteModule::signature(std::string_view name) const {
  const std::vector<Signature> &kernels = report().kernels;
  std::vector<std::string_view> names;
  for (const Signature &kernel : kernels) {
    if (kernel.name == name || (name.empty() && kernels.size() == 1))
      return kernel;
    names.emplace_back(kernel.name);
  }
  throw Error(ErrorCode::UnknownFunction,
              fmt::format("{}; use one of: {}",
                          name.empty() ? "no kernel was named"
                                       : fmt::format("there is no kernel '{}'", name),
                          fmt::join(names, ", ")));
}

CallResult RemoteModule::call(std::string_view name, const Arguments &arguments) const {
  const Signature &kernel = signature(name);
  checkForms(kernel, arguments);
  const Body request = inferRequest(arguments);
  const std::string path =
      "/v2/models/" + server::percentEncoded(id() + "." + kernel.name) + "/infer";
  const Body answer = state_->insist([&] { return state_->transport->post(path, request); });
  try {
    return readInferAnswer(answer, kernel, arguments);
  } catch (const std::runtime_error &problem) {
    throw Error(ErrorCode::RemoteError,
                fmt::format("the server's answer makes no sense ({}); check the URL and any proxy",
                            problem.what()));
  }
}

Benchmark RemoteModule::bench(std::string_view name, const Arguments &arguments) const {
  checkForms(signature(name), arguments);
  Json json = {{"id", id()}, {"function", signature(name).name}, {"args", Json::object()}};
  const Addresses addresses(arguments);
  for (const auto &[parameter, value] : arguments) {
    Json &given = json["args"][parameter] = jsonOf(value);
    if (const auto *array = std::get_if<Array>(&value))
      given = typedArray(*array);
    if (const std::optional<std::uint64_t> address = addresses.of(parameter))
      given["address"] = *address;
  }
  const Body request{writeJson(json), {}};
  return benchmarkFromJson(
      state_->insist([&] { return state_->transport->post("/v1/bench", request); }).bytes);
}

std::string RemoteModule::code(Format format) const {
  constexpr std::array names = {"ir", "asm", "object"};
  const std::string path = fmt::format("/v1/kernels/{}/{}", server::percentEncoded(id()),
                                       names.at(static_cast<std::size_t>(format)));
  return state_->insist([&] { return state_->transport->get(path); }).bytes;
}

} // namespace lanewise
