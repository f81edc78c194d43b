#include "runtime/sandbox/supervisor.hpp"
#include "runtime/trial/repeater.hpp"
#include "runtime/values/binding.hpp"
#include "runtime/values/staging.hpp"

#include <lanewise/sandbox.hpp>

#include <deque>
#include <functional>

namespace lanewise {

struct __attribute__((visibility("hidden"))) Sandbox::State : sandbox::Supervisor {
  using Supervisor::Supervisor;
};

struct __attribute__((visibility("hidden"))) SandboxedModule::State {
  std::shared_ptr<sandbox::Supervisor> supervisor;
  Artifact object;
  std::string source;
  Options options;
};

namespace {

std::vector<Value> sharedCopies(const jit::Kernel &kernel, std::vector<Value> values,
                                sandbox::SharedArrays &arrays) {
  return stageArrays(kernel, std::move(values),
                     std::bind_front(&sandbox::SharedArrays::allocate, &arrays),
                     [](const Array &) { return false; });
}

} // namespace

Sandbox::Sandbox(const SandboxSettings &settings) : state_(std::make_shared<State>(settings)) {}

SandboxedModule Sandbox::compile(std::string_view source, const Options &options) const {
  using Loaded = SandboxedModule::State;
  const auto module = std::make_shared<Loaded>(Loaded{
      state_, state_->compile(source, Format::Object, options), std::string(source), options});
  checkHostRuns(module->object);
  return SandboxedModule(module);
}

Emission Sandbox::emit(std::string_view source, Format format, const Options &options) const {
  Artifact artifact = state_->compile(source, format, options);
  return {std::move(artifact.code), std::move(artifact.report)};
}

void Sandbox::interrupt() const { state_->interrupt(); }

const Report &SandboxedModule::report() const { return state_->object.report; }

const Signature &SandboxedModule::signature(std::string_view name) const {
  return findKernel(state_->object.kernels, name).signature;
}

CallResult SandboxedModule::call(std::string_view name, const Arguments &arguments) const {
  const jit::Kernel &kernel = findKernel(state_->object.kernels, name);
  const std::vector<Value> own = bindArguments(kernel, arguments, Array::zeros);
  sandbox::SharedArrays arrays;
  const std::vector<Value> shared = sharedCopies(kernel, own, arrays);
  CallResult call = state_->supervisor->call(state_->object, {kernel, shared, arrays});
  writeBack(kernel.signature, shared, own);
  call.outputs = resultOf(kernel.signature, own, {}).outputs;
  return call;
}

Benchmark SandboxedModule::bench(std::string_view name, const Arguments &arguments) const {
  const jit::Kernel &kernel = findKernel(state_->object.kernels, name);
  sandbox::SharedArrays arrays(/*alignment=*/64);
  const std::vector<Value> values =
      sharedCopies(kernel, bindArguments(kernel, arguments, Array::zeros), arrays);
  std::deque<Artifact> builds;
  const auto keep = [&](std::string_view source, const Options &options) {
    return &builds.emplace_back(state_->supervisor->compile(source, Format::Object, options));
  };
  std::vector<const Artifact *> contenders;
  contenders.reserve(benchmarkedVectorizers.size());
  for (const std::string_view vectorizer : benchmarkedVectorizers)
    contenders.push_back(
        keep(state_->source, Options(state_->options).set("vectorizer", vectorizer)));
  return state_->supervisor->measure(contenders,
                                     *keep(repeaterSource(kernel.signature), repeaterOptions()),
                                     {kernel, values, arrays});
}

std::string SandboxedModule::code(Format format) const {
  return format == Format::Object
             ? state_->object.code
             : state_->supervisor->compile(state_->source, format, state_->options).code;
}

} // namespace lanewise
