#include "cli/listings.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/sandbox/post_mortem.hpp"
#include "runtime/values/binding.hpp"
#include "runtime/values/staging.hpp"
#include "tests/parsers/parsers.hpp"
#include "tests/parsers/small_arrays.hpp"

namespace lanewise::parsers {
namespace {

using namespace sandbox;

template <typename Job> void readJob(std::string_view bytes) {
  Job job;
  Reader reader(bytes);
  try {
    job.transfer(reader);
  } catch (const std::out_of_range &) {
    return;
  }
  Writer writer;
  job.transfer(writer);
  require(bytes.starts_with(writer.bytes), "a job is written as it was read");
}

void prepareCall(const jit::Kernel &kernel, bool givesOutputs) {
  checkCallableByName(kernel.signature);
  Arguments arguments;
  for (const Parameter &parameter : kernel.signature.parameters)
    if (!parameter.type.indirection)
      arguments[parameter.name] = std::int64_t{1};
    else if (givesOutputs || !isOutput(parameter))
      arguments[parameter.name] = allocateSmall(
          parameter.type.kind == Kind::Void ? Kind::UInt8 : parameter.type.element(), 1);
  const std::vector<Value> values =
      stageArrays(kernel, bindArguments(kernel, arguments, allocateSmall), allocateSmall);
  require(slotsOf(kernel, values).size() == kernel.signature.parameters.size(),
          "each parameter gets a slot");
  std::ignore = callToJson(resultOf(kernel.signature, values, {1}), {});
}

} // namespace

void use(const Artifact &artifact) {
  require(unpackArtifact(packArtifact(artifact)).code == artifact.code, "an artifact packs again");
  cli::printVerdicts(artifact.report);
  for (const bool givesOutputs : {true, false})
    for (const jit::Kernel &kernel : artifact.kernels)
      prepareCall(kernel, givesOutputs);
}

void readWorkerMessage(std::string_view input) {
  if (input.empty())
    return;
  const Message message{
      Message::Status::Received, static_cast<Tag>(input.front()), std::string(input.substr(1)), {}};
  if (message.tag == Tag::Answer) {
    use(unpackArtifact(message.bytes));
  } else if (message.tag == Tag::Job) {
    readJob<CompileJob>(message.bytes);
    readJob<RunJob>(message.bytes);
  } else {
    const std::array arrays{NamedPages{"'x'", {1 << 30, 0, 4096, 0}}};
    std::ignore = explainRun(message, {}, arrays);
    throw explainCompile(message, {});
  }
}

} // namespace lanewise::parsers
