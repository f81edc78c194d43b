#include "runtime/engine/module_state.hpp"

#include "jit/link/library_symbols.hpp"
#include "jit/target.hpp"
#include "runtime/engine/upgrade.hpp"
#include "runtime/values/binding.hpp"
#include "support/failure.hpp"
#include "support/number.hpp"

#include <fmt/format.h>

namespace lanewise {
namespace {

/// A C++ type of a typed look-up, in words.
std::string describe(const Type &type) {
  if (type.indirection == 0 && sizeOf(type.kind) == 0 && type.kind != Kind::Void)
    return fmt::format("a {} of {} bytes", type.kind == Kind::Record ? "struct" : "value",
                       type.size);
  return fmt::format("{}{}{}{}", type.readOnly && type.indirection == 1 ? "const " : "",
                     nameOf(type.kind), type.indirection ? " " : "",
                     std::string(type.indirection, '*'));
}

/// A host may have no name for a half, a wide integer or a complex number, and its `std::complex`
/// is also a struct.
bool standsFor(Kind host, Kind kernel) {
  return host == kernel || (host == Kind::Other && kernel > Kind::Other) ||
         (isComplex(host) && kernel == Kind::Record);
}

/// Whether a pointer of type `from` converts to `to` without a cast in C.
bool converts(const Type &from, const Type &to, bool areAlike) {
  const auto isUntyped = [](const Type &type) {
    return type.indirection == 1 && type.kind == Kind::Void;
  };
  return (to.readOnly || !from.readOnly) &&
         (isUntyped(from) || isUntyped(to) || (areAlike && from.indirection == to.indirection));
}

bool matches(const Type &actual, const Type &wanted, bool inferred, bool isResult) {
  // In C, a span is a struct of its size.
  if (actual.isSpan() != wanted.isSpan())
    return actual.size == wanted.size && (actual.isSpan() ? wanted : actual).kind == Kind::Record;
  const bool areAlike = standsFor(wanted.kind, actual.kind);
  if (actual.indirection && wanted.indirection)
    return inferred ||
           (isResult ? converts(actual, wanted, areAlike) : converts(wanted, actual, areAlike));
  if (actual.indirection || wanted.indirection || actual.size != wanted.size)
    return false;
  // In IR only `signext` and `zeroext` give an integer a sign.
  const bool signless = inferred && !actual.spelling.ends_with("ext");
  return areAlike || (signless && isInteger(actual.kind) && isInteger(wanted.kind));
}

/// How `wanted` differs from the kernel's signature; empty if it does not.
std::string difference(const jit::Kernel &kernel, const Signature &wanted) {
  const Signature &actual = kernel.signature;
  if (actual.variadic)
    return "it is variadic, so its address must come from symbol()";
  if (actual.parameters.size() != wanted.parameters.size())
    return fmt::format("it takes {} parameter{}, not {}", actual.parameters.size(),
                       actual.parameters.size() == 1 ? "" : "s", wanted.parameters.size());
  if (!matches(actual.result, wanted.result, actual.inferred, /*isResult=*/true))
    return fmt::format("it returns {}, not {}", actual.result.spelling, describe(wanted.result));
  for (const auto [has, wants, premises] :
       llvm::zip_equal(actual.parameters, wanted.parameters, kernel.premises))
    if (!matches(has.type, wants.type, actual.inferred, /*isResult=*/false) &&
        (!premises.isWrapped || wants.type.kind != Kind::Record ||
         wants.type.size != has.type.size))
      return fmt::format("its parameter '{}' is {}, not {}", has.name, has.type.spelling,
                         describe(wants.type));
  return {};
}

} // namespace

Error unknownSymbols(std::span<const std::string> names) {
  if (llvm::is_contained(names, "GOMP_parallel"))
    return {ErrorCode::LoadError, "there is no libomp.so.5 to run the threads; install LLVM's "
                                  "OpenMP runtime, set an executor, or set threads=1"};
  return {ErrorCode::LoadError,
          jit::describeUnknown(names) +
              "; define it in the source, name its source or its library (-l), or register it with "
              "the engine if the host has it"};
}

Module::State::State(Surroundings surroundings, std::unique_ptr<jit::LoadedCode> code,
                     Artifact artifact)
    : surroundings(std::move(surroundings)), code(std::move(code)),
      kernels(std::move(artifact.kernels)), report(std::move(artifact.report)) {
  const std::vector<std::string> &unknown = this->code->unknownSymbols();
  if (!llvm::all_of(unknown, [&](const std::string &name) {
        return llvm::is_contained(artifact.optionalImports, name);
      }))
    throw unknownSymbols(unknown);
  for (const jit::Kernel &kernel : kernels) {
    std::vector<std::string> lacking;
    llvm::copy_if(kernel.imports, std::back_inserter(lacking),
                  [&](const std::string &name) { return llvm::is_contained(unknown, name); });
    if (!lacking.empty())
      obstacles[kernel.symbol] = unknownSymbols(lacking).what();
    else if (llvm::Error lack = jit::checkHostHas(kernel.signature.name, kernel.features))
      obstacles[kernel.symbol] = toString(std::move(lack));
  }
  if (!kernels.empty() && obstacles.size() == kernels.size())
    throw Error(ErrorCode::LoadError, obstacles.lookup(kernels.front().symbol));
}

Module::State::~State() {
  if (upgrade)
    upgrade->cancel();
}

const jit::Kernel &Module::State::kernel(std::string_view name) const {
  return findKernel(kernels, name);
}

void *Module::State::entry(const jit::Kernel &kernel) const {
  checkCConvention(kernel);
  if (const auto obstacle = obstacles.find(kernel.symbol); obstacle != obstacles.end())
    throw Error(ErrorCode::LoadError, obstacle->second);
  return find(kernel.symbol);
}

void *Module::State::find(llvm::StringRef symbol) const {
  if (obstacles.contains(symbol))
    return nullptr;
  void *jump = jumps ? jumps->find(symbol) : nullptr;
  return jump ? jump : code->find(symbol);
}

const Report &Module::report() const {
  return state_->isUpgraded ? state_->fullReport : state_->report;
}

void Module::wait() const {
  if (state_->upgrade)
    state_->upgrade->finish();
}

const Signature &Module::signature(std::string_view name) const {
  return state_->kernel(name).signature;
}

void *Module::symbol(std::string_view name) const noexcept {
  if (void *address = state_->find(name))
    return address;
  const auto named = llvm::make_filter_range(
      state_->kernels, [&](const auto &each) { return each.answersTo(name); });
  return llvm::hasSingleElement(named) ? state_->find(named.begin()->symbol) : nullptr;
}

void *Module::checkedSymbol(std::string_view name, const Signature &wanted) const {
  const jit::Kernel &kernel = state_->kernel(name);
  const Signature &actual = kernel.signature;
  if (const std::string problem = difference(kernel, wanted); !problem.empty())
    throw Error(ErrorCode::WrongSignature,
                fmt::format("wrong type for {}: {}; match its declaration, {}", actual.name,
                            problem, actual.spelling));
  return state_->entry(kernel);
}

} // namespace lanewise
