// The order in which C++ evaluates arguments is open, so no expression here throws the dice twice.
#include "bench/graphs/writer.hpp"

using fmt::format;

namespace lanewise::graphs {

Writer::Writer(std::uint32_t seed, bool hasHazards) : hasHazards(hasHazards), random_(seed) {
  isFloat = oneIn(3);
  bits = isFloat ? pick<unsigned>({32, 32, 64}) : pick<unsigned>({8, 16, 32, 32, 64});
  lane = format("i{}", bits);
  if (isFloat)
    lane = bits == 32 ? "float" : "double";
}

std::string Writer::shaped(const std::string &lane, unsigned lanes) {
  return lanes ? format("<{} x {}>", lanes, lane) : lane;
}

Operand Writer::vectorOf(const std::string &lane, unsigned lanes,
                         const std::function<Operand(unsigned)> &element) {
  if (lanes == 0)
    return element(0);
  std::vector<std::string> elements(lanes);
  for (unsigned index = 0; index < lanes; ++index)
    elements[index] = lane + ' ' + element(index);
  return format("<{}>", fmt::join(elements, ", "));
}

Operand Writer::constant(unsigned lanes) {
  return vectorOf(lane, lanes, [&](unsigned) -> Operand {
    if (isFloat)
      return pick<Operand>({"1.0", "-1.0", "2.0", "0.5", "-3.0", "0.0", "-0.0", "1.25"});
    if (hasHazards && oneIn(12))
      return std::to_string(INT64_MIN >> (64 - bits));
    if (hasHazards && lanes && oneIn(40))
      return "poison";
    return std::to_string(static_cast<int>(below(19)) - 9);
  });
}

Operand Writer::smallConstant(unsigned lanes, int low, int high) {
  return vectorOf(lane, lanes, [&](unsigned) {
    const int value = low + static_cast<int>(below(high - low + 1));
    return std::to_string(value == 0 ? 1 : value);
  });
}

Operand Writer::define(const std::string &instruction) {
  Operand name = format("%v{}", values_++);
  append(format("  {} = {}", name, instruction));
  return name;
}

Operand Writer::address(const char *array, unsigned element) {
  return define(format("getelementptr inbounds {}, ptr {}, i64 {}", lane, array, element));
}

Operand Writer::load(unsigned lanes, unsigned element) {
  return define(
      format("load {}, ptr {}, align {}", typeOf(lanes), address("%in", element), bits / 8));
}

void Writer::store(const Operand &value, unsigned lanes, unsigned element) {
  append(format("  store {} {}, ptr {}, align {}", typeOf(lanes), value, address("%out", element),
                bits / 8));
}

std::string Writer::flag(const char *name) { return hasHazards && oneIn(3) ? name : ""; }

Operand Writer::call(const std::string &intrinsic, unsigned lanes,
                     const std::vector<Operand> &operands, const char *more) {
  const std::string type = typeOf(lanes);
  return define(format("call {0} @llvm.{1}({0} {2}{3})", type, intrinsic,
                       fmt::join(operands, ", " + type + ' '), more));
}

Operand Writer::choose(const std::string &comparison, unsigned lanes, const Operand &left,
                       const Operand &right) {
  const Operand test = define(format("{} {} {}, {}", comparison, typeOf(lanes), left, right));
  const Operand other = oneIn(2) ? negate(lanes, left) : constant(lanes);
  return define(format("select {0} {1}, {2} {3}, {2} {4}", shaped("i1", lanes), test, typeOf(lanes),
                       other, left));
}

Operand Writer::negate(unsigned lanes, const Operand &value) {
  if (isFloat)
    return define(format("fneg {} {}", typeOf(lanes), value));
  return define(format("sub{} {} zeroinitializer, {}", flag(" nsw"), typeOf(lanes), value));
}

Operand Writer::apply(unsigned operation, unsigned lanes, const Operand &left,
                      const Operand &right) {
  return isFloat ? applyToFloats(operation, lanes, left, right)
                 : applyToIntegers(operation, lanes, left, right);
}

Operand Writer::applyToFloats(unsigned operation, unsigned lanes, const Operand &left,
                              const Operand &right) {
  const auto binary = [&](const char *name) {
    return define(format("{}{} {} {}, {}", name, flag(" nnan"), typeOf(lanes), left, right));
  };
  switch (operation % 10) {
  case 0:
  case 2:
    return binary("fadd");
  case 1:
    return binary("fsub");
  case 3:
    return binary("fmul");
  case 4:
    return negate(lanes, left);
  case 5:
    return call("fmuladd", lanes, {left, constant(lanes), right});
  case 6:
    return binary(hasHazards ? "fdiv" : "fmul");
  case 7:
    return call("fabs", lanes, {left});
  default:
    return choose(operation % 2 ? "fcmp olt" : "fcmp uge", lanes, left, right);
  }
}

Operand Writer::applyToIntegers(unsigned operation, unsigned lanes, const Operand &left,
                                const Operand &right) {
  const std::string type = typeOf(lanes);
  const auto binary = [&](const std::string &name, const Operand &second) {
    return define(format("{} {} {}, {}", name, type, left, second));
  };
  const auto wrapping = [&](std::string name, const Operand &second) {
    name += flag(" nuw");
    return binary(name + flag(" nsw"), second);
  };
  const auto shift = [&](const std::string &name) {
    const Operand amount = smallConstant(lanes, 1, 7);
    return name == "shl" ? wrapping(name, amount) : binary(name + flag(" exact"), amount);
  };
  switch (operation) {
  case 0:
  case 2:
    return wrapping("add", right);
  case 1:
  case 3:
    return wrapping("sub", right);
  case 4:
    return negate(lanes, left);
  case 5:
    return wrapping("mul", right);
  case 6:
    return shift("shl");
  case 7:
    return shift("ashr");
  case 8:
    return shift("lshr");
  case 9:
    return binary("and", right);
  case 10:
    return binary("or" + flag(" disjoint"), right);
  case 11:
    return binary("xor", right);
  case 12:
    return call("smin", lanes, {left, right});
  case 13:
    return call("umax", lanes, {left, right});
  case 14:
    return call("abs", lanes, {left}, flag("poison").empty() ? ", i1 false" : ", i1 true");
  case 15:
  case 16:
    return choose(operation == 15 ? "icmp slt" : "icmp ugt", lanes, left, right);
  case 17: {
    const std::string narrow = shaped(format("i{}", bits > 8 ? bits / 2 : 1), lanes);
    const Operand low = define(format("trunc{} {} {} to {}", flag(" nsw"), type, left, narrow));
    return define(format("{} {} {} to {}", oneIn(2) ? "sext" : "zext", narrow, low, type));
  }
  case 18:
    return hasHazards ? binary("sdiv", smallConstant(lanes, -4, 7)) : binary("xor", right);
  default:
    if (hasHazards && oneIn(2))
      return define(format("freeze {} {}", type, left));
    return binary(hasHazards ? "udiv" : "add", smallConstant(lanes, 1, 7));
  }
}

Graph Writer::finish(bool mayOverlap) const {
  return {format("define void @graph(ptr{0} %out, ptr{0} %in) {{\nentry:\n{1}  ret void\n}}\n",
                 mayOverlap ? "" : " noalias", body_),
          bits, isFloat};
}

} // namespace lanewise::graphs
