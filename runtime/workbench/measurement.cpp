#include "runtime/workbench/measurement.hpp"

#include "jit/stopwatch.hpp"
#include "runtime/number.hpp"
#include "runtime/workbench/guarded_array.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lanewise {
namespace {

using namespace std::chrono_literals;

constexpr auto batchTime = 1ms;
constexpr unsigned maxRounds = 50;
/// No round starts after this, so that a slow kernel is still answered soon.
constexpr auto budget = 2s;

using Repeat = Function<void(void *, const std::uint64_t *, std::uint64_t)>;

std::string cName(const Type &type) {
  if (type.indirection)
    return "void *";
  if (isInteger(type.kind))
    return fmt::format("{}_t", nameOf(type.kind));
  if (isFloat(type.kind))
    return type.kind == Kind::Float32 ? "float" : "double";
  return type.kind == Kind::Bool ? "_Bool" : "void";
}

/// A loop of native calls. A call through libffi costs more than a short kernel does.
Repeat compileRepeat(const Engine &engine, const Signature &signature) {
  std::vector<std::string> types;
  std::vector<std::string> values;
  for (const auto [position, parameter] : llvm::enumerate(signature.parameters)) {
    types.push_back(cName(parameter.type));
    values.push_back(fmt::format("*({} *)&words[{}]", types.back(), position));
  }
  if (types.empty())
    types.emplace_back("void");
  const std::string source =
      fmt::format("#include <stdint.h>\n"
                  "void repeat(void *kernel, const uint64_t *words, uint64_t count) {{\n"
                  "  while (count--) (({} (*)({}))kernel)({});\n"
                  "}}\n",
                  cName(signature.result), fmt::join(types, ", "), fmt::join(values, ", "));
  return engine.compile(source, {{"language", "c"}, {"cpu", "native"}, {"vectorizer", "none"}})
      .function<void(void *, const std::uint64_t *, std::uint64_t)>();
}

/// The arrays that a kernel may write, with copies of what they held at the start.
class Snapshot {
public:
  explicit Snapshot(const BoundCall &call) : live_(call.arguments()) {
    for (const Parameter &parameter : call.signature().parameters)
      if (!parameter.type.indirection || parameter.type.readOnly)
        live_.erase(parameter.name);
    saved_ = copyArguments(live_, Array::zeros);
  }

  void restore() const {
    for (const auto &[name, value] : live_)
      std::ranges::copy(std::get<Array>(saved_.at(name)).bytes(),
                        writableBytes(std::get<Array>(value)));
  }

private:
  Arguments live_;
  Arguments saved_;
};

} // namespace

std::vector<CallTime> measureCalls(const Engine &engine, std::span<const BoundCall> calls) {
  const Repeat repeat = compileRepeat(engine, calls.front().signature());
  const Snapshot snapshot(calls.front());
  std::vector<CallTime> best(calls.size(), CallTime::max());
  const jit::Stopwatch whole;
  for (unsigned round = 0; round < maxRounds && whole.elapsed() < budget; ++round)
    for (auto [call, time] : llvm::zip_equal(calls, best)) {
      // Each batch is sized by the best time so far, so the first has one call.
      const auto count = 1 + static_cast<std::uint64_t>(batchTime / std::max(time, CallTime(1)));
      const jit::Stopwatch batch;
      repeat(call.entry(), call.words().data(), count);
      time = std::min(time, CallTime(batch.elapsed()) / count);
      snapshot.restore();
    }
  return best;
}

} // namespace lanewise
