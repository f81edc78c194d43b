#pragma once

#include "runtime/values/overlap.hpp"
#include "server/http/tensor.hpp"
#include "server/routes/context.hpp"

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
  Array giveArray(const Parameter &parameter, const Element &element, std::uint64_t size,
                  const Layout &layout = {});
  /// Where the layout has no shape, the nesting of the lists is the shape.
  void giveArray(const Parameter &parameter, const Element &element, const JsonNumbers &numbers,
                 Layout layout = {});

  /// The same for the lists of a tensor, whose rows may carry the elements. The layout is the
  /// tensor's.
  void giveTensor(const Parameter &parameter, const Element &element, const JsonNumbers &numbers,
                  Layout layout);

  /// Names, and values as the command line has them.
  void giveTexts(std::span<const std::pair<std::string, std::string>> texts);

  /// Checks the values, and completes them.
  sandbox::SharedCall bind();
  /// Binds, waits for a worker, and calls.
  CallResult run();
  /// After binding, those that were given and those that were inferred.
  [[nodiscard]] Arguments numbers() const;

private:
  Array allocate(const Element &element, std::size_t size, bool isOutput);
  /// Moves the arrays whose addresses overlap into memory that they share.
  void joinArrays();

  const Context &context_;
  Catalog::Entry module_;
  const jit::Kernel &kernel_;
  sandbox::SharedArrays arrays_;
  std::uint64_t outputBytes_ = 0;
  Arguments arguments_;
  /// Those of `arguments_` that have an address.
  std::vector<Placed> placed_;
  std::vector<Value> values_;
};

} // namespace lanewise::server
