#include "runtime/trial/measurement.hpp"

#include "runtime/engine/kernel_exception.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "support/number.hpp"

#include <algorithm>

namespace lanewise {
namespace {

/// The arrays that a kernel may write, with copies of what they held at the start.
class Snapshot {
public:
  explicit Snapshot(const BoundCall &call) : live_(call.arguments()) {
    for (const Parameter &parameter : call.signature().parameters)
      if (!isOutput(parameter))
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

std::vector<CallTime> measureCalls(std::span<const BoundCall> calls,
                                   std::chrono::nanoseconds budget) {
  const auto repeat = Engine()
                          .compile(repeaterSource(calls.front().signature()), repeaterOptions())
                          .function<Repeater>();
  const Snapshot snapshot(calls.front());
  std::vector<void *> entries(calls.size());
  std::ranges::transform(calls, entries.begin(), &BoundCall::entry);
  return catchingKernels([&] {
    return timeBatches(repeat.pointer(), entries, calls.front().slots().data(), budget,
                       [&] { snapshot.restore(); });
  });
}

} // namespace lanewise
