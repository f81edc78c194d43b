#pragma once

#include "server/context.hpp"

namespace lanewise::server {

/// A call whose values are being gathered from a request, in memory that its worker will share.
class PendingCall {
public:
  /// An empty name stands for the module's only kernel.
  PendingCall(const Context &context, Catalog::Entry module, std::string_view function,
              std::size_t alignment = 1);

  [[nodiscard]] const Signature &signature() const { return kernel_.signature; }

  void give(const Parameter &parameter, const Value &number);
  /// Gives the parameter an array of zeros, for the caller to fill.
  Array giveArray(const Parameter &parameter, Kind kind, std::uint64_t size);
  void giveArray(const Parameter &parameter, Kind kind, const PackedNumbers &numbers);

  /// Checks the values, and completes them.
  sandbox::SharedCall bind();
  /// Binds, waits for a worker, and calls.
  CallResult run();

private:
  Array allocate(Kind kind, std::size_t size, bool isOutput);

  const Context &context_;
  Catalog::Entry module_;
  const jit::Kernel &kernel_;
  sandbox::SharedArrays arrays_;
  std::uint64_t outputBytes_ = 0;
  Arguments arguments_;
  std::vector<Value> values_;
};

/// Throws if JSON's `number` is for an integer, and so large that parsing may have rounded it.
void checkExact(const Value &number, Kind kind, std::string_view name);

} // namespace lanewise::server
