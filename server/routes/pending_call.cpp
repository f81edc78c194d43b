#include "server/routes/pending_call.hpp"

#include "runtime/values/binding.hpp"
#include "runtime/values/staging.hpp"
#include "support/element.hpp"
#include "support/json_elements.hpp"
#include "support/rejection.hpp"

#include "runtime/data/value_syntax.hpp"
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace lanewise::server {

namespace {

/// A stated shape may give flat lists another rank, but must not contradict their nesting.
std::vector<std::size_t> agreedShape(const Parameter &parameter, std::vector<std::size_t> stated,
                                     std::vector<std::size_t> nesting) {
  if (stated.size() == nesting.size() && stated != nesting)
    rejectArguments(
        "the lists of '{}' have the shape [{}], and its stated shape is [{}]; make them agree",
        parameter.name, fmt::join(nesting, ", "), fmt::join(stated, ", "));
  return stated.empty() ? std::move(nesting) : std::move(stated);
}

} // namespace

PendingCall::PendingCall(const Context &context, Catalog::Entry module, std::string_view function,
                         std::size_t alignment)
    : context_(context), module_(std::move(module)),
      kernel_(findKernel(module_->artifact.kernels, function)), arrays_(alignment) {
  checkCallableByName(signature());
}

Array PendingCall::allocate(const Element &element, std::size_t size, bool isOutput) {
  const std::uint64_t bytes = size * element.size();
  if (isOutput)
    context_.checkOutputSize(outputBytes_ += bytes);
  constexpr std::size_t pageBytes = 4096;
  context_.lease.grow(bytes + pageBytes);
  return arrays_.allocate(element, size);
}

void PendingCall::give(const Parameter &parameter, const Value &number) {
  if (!arguments_.emplace(parameter.name, number).second)
    rejectArguments("'{}' is given twice; give it once", parameter.name);
}

Array PendingCall::giveArray(const Parameter &parameter, const Element &element, std::uint64_t size,
                             const Layout &layout) {
  if (layout.address >= std::uint64_t{1} << 62)
    rejectArguments("the address of '{}' is too high; give one below 2^62", parameter.name);
  const bool isNull = size == 0 && layout.address == 0U;
  const Array flat = isNull ? Array(element, static_cast<void *>(nullptr), 0)
                            : allocate(element, size, isOutput(parameter));
  give(parameter, flat.withShape(layout.shape));
  auto &array = std::get<Array>(arguments_.at(parameter.name));
  if (layout.address && !isNull)
    placed_.emplace_back(array, *layout.address);
  return array;
}

void PendingCall::giveArray(const Parameter &parameter, const Element &element,
                            const JsonNumbers &numbers, Layout layout) {
  const std::vector<std::size_t> nesting = shapeAs(numbers, element, parameter.name);
  layout.shape = agreedShape(parameter, std::move(layout.shape), nesting);
  storeElements(numbers, giveArray(parameter, element, productOf(nesting), layout),
                signature().inferred, parameter.name);
}

void PendingCall::giveTensor(const Parameter &parameter, const Element &element,
                             const JsonNumbers &numbers, Layout layout) {
  const Kind carrier = carrierOf(element);
  const std::vector<std::size_t> nesting = shapeAs(numbers, carrier, parameter.name);
  layout.shape = shapeWithin(agreedShape(parameter, std::move(layout.shape), nesting), element,
                             parameter.name);
  const std::uint64_t bytes = productOf(nesting) * sizeOf(carrier);
  if (bytes % element.size() != 0)
    rejectArguments("the last element of '{}' is cut short; give whole rows", parameter.name);
  storeElements(numbers, giveArray(parameter, element, bytes / element.size(), layout).as(carrier),
                signature().inferred, parameter.name);
}

void PendingCall::giveTexts(std::span<const std::pair<std::string, std::string>> texts) {
  // A few bytes can ask for a large array, and this thread would fill it in nobody's turn.
  constexpr std::uint64_t mostBytes = std::uint64_t{64} << 20;
  std::uint64_t bytes = 0;
  const auto allocateWithin = [&](const Element &element, std::size_t size) {
    bytes += size * element.size();
    if (bytes > mostBytes)
      throw Error(ErrorCode::TooLarge,
                  fmt::format("the arrays in 'values' are larger than the limit of {}; use smaller "
                              "sizes, or send binary tensors",
                              formatBytes(mostBytes)));
    return allocate(element, size, /*isOutput=*/false);
  };
  ValueContext context;
  context.readsFiles = false;
  for (const auto &[name, value] : parseValues(texts, signature(), allocateWithin, context)) {
    const Parameter &parameter = findParameter(signature(), name);
    if (isOutput(parameter))
      context_.checkOutputSize(outputBytes_ += std::get<Array>(value).bytes().size());
    give(parameter, value);
  }
}

Arguments PendingCall::numbers() const {
  Arguments numbers;
  for (const auto [parameter, value] : llvm::zip_equal(signature().parameters, values_))
    if (!parameter.type.indirection)
      numbers.emplace(parameter.name, value);
  return numbers;
}

void PendingCall::joinArrays() {
  for (const auto &[first, end, members] : clustersOf(std::exchange(placed_, {}))) {
    if (members.size() == 1)
      continue;
    std::size_t widest = 1;
    for (const Placed &member : members)
      widest = std::max(widest, alignmentOf(member.array->element()));
    const std::uint64_t origin = llvm::alignDown(first, widest);
    const Array block =
        allocate(Kind::UInt8, llvm::alignTo(end, widest) - origin, /*isOutput=*/false);
    for (const auto &[array, start] : members)
      copyInto(block, start - origin, *array);
    for (const auto &[array, start] : members) {
      const Array view = viewInto(block, start - origin, *array);
      if (!areSame(view.element(), view.bytes(), array->bytes()))
        rejectArguments("the array at the address {} overlaps another, and their elements differ "
                        "there; make them agree, or leave out the addresses",
                        start);
      *array = view;
    }
  }
}

sandbox::SharedCall PendingCall::bind() {
  joinArrays();
  values_ = bindArguments(kernel_, arguments_, [this](const Element &element, std::size_t size) {
    return allocate(element, size, /*isOutput=*/true);
  });
  values_ = stageArrays(
      kernel_, std::move(values_),
      [this](const Element &element, std::size_t size) {
        return allocate(element, size, /*isOutput=*/false);
      },
      [this](const Array &array) { return arrays_.holds(array); });
  return {kernel_, values_, arrays_, context_.guest.hasLeft};
}

CallResult PendingCall::run() {
  const sandbox::SharedCall call = bind();
  const Gate::Place place(context_.backend.runs, context_.guest);
  return context_.backend.supervisor.call(module_->artifact, call);
}

} // namespace lanewise::server
