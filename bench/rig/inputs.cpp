#include "bench/rig/inputs.hpp"

#include "support/number.hpp"

#include <fmt/core.h>
#include <lanewise/value.hpp>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace lanewise::rig {
namespace {

void store(Kind kind, void *address, Number number) {
  withTypeOf(kind, [&]<typename T>(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(toDouble(number));
    } else {
      const Integer integer = toInteger(number);
      value = static_cast<T>(integer);
      if (value != integer || (kind == Kind::Bool && value > 1))
        throw std::runtime_error(fmt::format("{} does not fit {}", integer, nameOf(kind)));
    }
    std::memcpy(address, &value, sizeof value);
  });
}

const char *defaultFill(Kind kind) {
  switch (kind) {
  case Kind::Float32:
  case Kind::Float64:
    return "rand(-1.,1.)";
  case Kind::Bool:
    return "rand(0,1)";
  case Kind::UInt8:
    return "rand(0,255)";
  case Kind::UInt16:
  case Kind::UInt32:
  case Kind::UInt64:
    return "rand(0,1000)";
  default:
    return "rand(-100,100)";
  }
}

Buffer fill(const Clause &clause, const Type &type, Scope &scope) {
  const Integer length = std::max<Integer>(0, toInteger(clause.length(scope)));
  const Expression element = clause.value ? clause.value : parseExpression(defaultFill(type.kind));
  const std::size_t size = sizeOf(type.kind);
  Buffer buffer{clause.name, type.kind, !type.readOnly, std::vector<std::byte>(length * size)};
  std::vector<Number> elements(length);
  Number &index = scope.scalars["i"];
  for (std::size_t i = 0; i < elements.size(); ++i) {
    index = Integer{i};
    store(type.kind, buffer.bytes.data() + i * size, element(scope));
    elements[i] = load(type.kind, buffer.bytes.data() + i * size);
  }
  scope.arrays[clause.name] = std::move(elements);
  return buffer;
}

Argument pointInto(Inputs &inputs, const Clause &clause, const Type &type, Scope &scope) {
  const auto base = std::ranges::find(inputs.buffers, clause.base, &Buffer::name);
  if (base == inputs.buffers.end())
    throw std::runtime_error(fmt::format("no earlier clause gives the array {}", clause.base));
  base->writable |= !type.readOnly;
  const Integer offset = toInteger(clause.value(scope)) * sizeOf(base->kind);
  return {base - inputs.buffers.begin(), static_cast<std::uint64_t>(offset)};
}

void applyClause(Inputs &inputs, const Clause &clause, const Signature &signature, Scope &scope) {
  const bool pointer = clause.length || !clause.base.empty();
  // `n` is already there when the caller chose it.
  if (!pointer && (clause.name != "n" || !scope.scalars.contains("n")))
    scope.scalars[clause.name] = clause.value(scope);

  const auto parameter = std::ranges::find(signature.parameters, clause.name, &Parameter::name);
  if (parameter == signature.parameters.end()) {
    if (pointer)
      throw std::runtime_error("the kernel has no such parameter");
    return;
  }
  const Type &type = parameter->type;
  if (type.indirection != unsigned{pointer})
    throw std::runtime_error(fmt::format("the parameter's type is {}", type.spelling));
  if (sizeOf(type.kind) == 0)
    throw std::runtime_error("a kernel file takes only numbers and pointers to numbers");
  Argument &argument = inputs.arguments[parameter - signature.parameters.begin()];
  if (clause.length) {
    argument.buffer = inputs.buffers.size();
    inputs.buffers.push_back(fill(clause, type, scope));
  } else if (pointer) {
    argument = pointInto(inputs, clause, type, scope);
  } else {
    store(type.kind, &argument.bits, scope.scalars[clause.name]);
  }
}

} // namespace

Number load(Kind kind, const void *address) {
  return withTypeOf(kind, [&]<typename T>(T value) {
    std::memcpy(&value, address, sizeof value);
    return Number{std::conditional_t<std::is_floating_point_v<T>, double, Integer>{value}};
  });
}

Inputs makeInputs(const KernelFile &file, const Signature &signature, std::optional<std::size_t> n,
                  unsigned seed) {
  for (const Parameter &parameter : signature.parameters)
    if (std::ranges::find(file.clauses, parameter.name, &Clause::name) == file.clauses.end())
      throw std::runtime_error(fmt::format("{}: add a clause for {} to the '// args:' line",
                                           file.path.string(), parameter.name));

  const std::string key = fmt::format("{} {} {}", file.name, n.value_or(0), seed);
  std::seed_seq seeds(key.begin(), key.end());
  std::mt19937_64 random(seeds);
  Scope scope{{}, {}, random};
  if (n)
    scope.scalars["n"] = Integer{*n};

  Inputs inputs;
  inputs.arguments.resize(signature.parameters.size());
  for (const Clause &clause : file.clauses) {
    try {
      applyClause(inputs, clause, signature, scope);
    } catch (const std::runtime_error &error) {
      throw std::runtime_error(fmt::format("{}: in the clause for {}: {}", file.path.string(),
                                           clause.name, error.what()));
    }
  }
  if (std::ranges::find(file.clauses, "n", &Clause::name) != file.clauses.end())
    inputs.n = toInteger(scope.scalars["n"]);
  return inputs;
}

Inputs overlap(Inputs inputs, std::size_t writer, std::size_t other, std::ptrdiff_t shift) {
  Argument &moved = inputs.arguments[writer];
  Argument &kept = inputs.arguments[other];
  Buffer &from = inputs.buffers[moved.buffer.value()];
  Buffer &into = inputs.buffers[kept.buffer.value()];
  moved = {kept.buffer, static_cast<std::uint64_t>(std::max<std::ptrdiff_t>(shift, 0))};
  kept.bits = std::max<std::ptrdiff_t>(-shift, 0);

  const Kind kind = sizeOf(from.kind) > sizeOf(into.kind) ? from.kind : into.kind;
  const std::size_t end = std::max(moved.bits + from.bytes.size(), kept.bits + into.bytes.size());
  std::vector<std::byte> bytes((end + sizeOf(kind) - 1) / sizeOf(kind) * sizeOf(kind));
  std::ranges::copy(from.bytes, bytes.data() + moved.bits);
  std::ranges::copy(into.bytes, bytes.data() + kept.bits);
  into = {shift < 0 ? from.name : into.name, kind, true, std::move(bytes)};
  from.bytes.clear();
  return inputs;
}

} // namespace lanewise::rig
